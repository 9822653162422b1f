//! Which action the resolver chooses, and what it says of that.

use lookalive_engine::GoalState;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{Play, Setup, data_keys};

/// `ada` stands at 0. Keys `a` to `f` are 0 unless `ones` names them, `unset` is missing, and `xN` is the point at x = N.
fn resolved(ones: &str, plan: &str) -> Play {
    let data: String =
        "abcdef".chars().map(|key| format!(r#""{key}": {},"#, u8::from(ones.contains(key)))).collect();
    let points: String = (0..=10).map(|x| format!(r#"(key: "x{x}", sense: Place(({x}, 0, 0))),"#)).collect();
    let keys =
        data_keys("a b c d e f unset") + points.as_str() + r#"(key: "nowhere", sense: Closest("none"))"#;
    Setup::scene(&format!(r#"agents: [(name: "ada", sensors: ["test"], plan: "test", data: {{{data}}})]"#))
        .sensors(&keys, "")
        .plan(plan, "")
        .hz(10)
        .play(0.1)
}

fn at_least_one(keys: &str) -> String {
    keys.chars().map(|key| format!(r#"AtLeast("{key}", 1),"#)).collect()
}

/// An action that needs the keys `needs` to be 1 and raises `raises`.
fn action(name: &str, needs: &str, raises: &str, more: &str) -> String {
    let effects: String = raises.chars().map(|key| format!(r#"Increase("{key}"),"#)).collect();
    format!(r#"(name: "{name}", conditions: [{}], effects: [{effects}], {more}),"#, at_least_one(needs))
}

fn wanting_a(more: &str, actions: &[String]) -> String {
    format!(
        r#"{more} goals: [(name: "goal", conditions: [AtLeast("a", 1)])], actions: [{}]"#,
        actions.concat()
    )
}

fn choice(ones: &str, plan: &str) -> String {
    resolved(ones, plan)
        .actions("ada")
        .first()
        .map_or_else(String::new, |first| first.replace(" started", ""))
}

#[test]
fn each_comparison_holds_at_its_bound_or_not_and_none_holds_for_a_missing_key() {
    let conditions = [
        (r#"AtLeast("unset", 1)"#, false),
        (r#"AtMost("unset", 0)"#, false),
        (r#"Below("unset", 9)"#, false),
        (r#"Above("unset", -9)"#, false),
        (r#"AtLeast("b", 1)"#, true),
        (r#"AtMost("b", 1.0)"#, true),
        (r#"Above("b", 1)"#, false),
        (r#"Below("b", 1)"#, false),
        (r#"Above("b", false)"#, true),
        (r#"Below(key: "b", value: 2)"#, true),
    ];
    for (condition, holds) in conditions {
        let plan = wanting_a("", &[action("it", "", "a", &format!("enabled: [{condition}]"))]);
        assert_eq!(choice("b", &plan) == "it", holds, "{condition}");
    }
}

#[test]
fn an_action_that_works_against_another_condition_is_not_linked() {
    let goal = r#"goals: [(name: "goal", conditions: [AtLeast("a", 1), AtMost("b", 0)])]"#;
    let (robbery, withdrawal) = (action("robbery", "", "ab", ""), action("withdrawal", "", "a", "cost: 50"));
    assert_eq!(choice("", &format!("{goal}, actions: [{robbery} {withdrawal}]")), "withdrawal");
    let play = resolved("", &format!("{goal}, actions: [{robbery}]"));
    let expected =
        r#"it needs AtLeast("a", 1), but `a` is 0; `robbery` would help, but works against AtMost("b", 0)"#;
    assert_eq!(play.resolves()[0][0].blocked_by.as_deref(), Some(expected));
}

#[test]
fn a_range_on_one_key_can_be_approached() {
    let plan = format!(
        r#"goals: [(name: "goal", conditions: [AtLeast("a", 1), AtMost("a", 5)])], actions: [{}]"#,
        action("it", "", "a", "")
    );
    assert_eq!(choice("", &plan), "it");
}

#[test]
fn three_cheap_steps_beat_a_dear_one_and_three_near_ones_a_far_one() {
    let steps = |at: [&str; 3], direct: &str| {
        wanting_a(
            "",
            &[
                action("direct", "", "a", direct),
                action("third", "b", "a", at[0]),
                action("second", "c", "b", at[1]),
                action("first", "", "c", at[2]),
            ],
        )
    };
    assert_eq!(choice("", &steps([""; 3], "cost: 100")), "first");
    assert_eq!(choice("", &steps([""; 3], "cost: 2")), "direct");
    let near = [r#"target: "x4""#, r#"target: "x3""#, r#"target: "x2""#];
    assert_eq!(choice("", &steps(near, r#"target: "x5""#)), "direct");
    let play = resolved("", &steps(near, r#"target: "x10""#));
    let goal = &play.resolves()[0][0];
    assert_eq!(
        (goal.state, goal.cost, format!("{:?}", goal.actions)),
        (GoalState::Chosen, Some(8.0), r#"["first", "second", "third"]"#.into())
    );
}

#[test]
fn the_way_back_to_the_parent_counts_at_the_distance_cost() {
    let actions = [
        action("parent", "bc", "a", r#"target: "x0""#),
        action("far", "", "c", r#"target: "x10""#),
        action("near", "", "b", r#"target: "x5", cost: 4"#),
    ];
    assert_eq!(
        ["", "distance_cost: 0.2,"].map(|more| choice("", &wanting_a(more, &actions))),
        ["near", "far"]
    );
}

#[test]
fn a_direct_action_beats_a_cheap_one_that_needs_three_others() {
    let others = ["b", "c", "d"].map(|key| action(key, "", key, "cost: 5")).concat();
    let actions = [action("cheap", "bcd", "a", ""), others, action("direct", "", "a", "cost: 10")];
    assert_eq!(["", "bc"].map(|ones| choice(ones, &wanting_a("", &actions))), ["direct", "d"]);
}

#[test]
fn a_cheap_branch_that_cannot_be_done_loses_to_a_dear_one_and_says_why_when_alone() {
    let branches = [
        (
            action("cheap", "", "a", r#"enabled: [AtLeast("unset", 1)]"#),
            r#"`cheap` is enabled only by AtLeast("unset", 1), but `unset` is missing"#,
        ),
        (action("cheap", "", "a", r#"target: "nowhere""#), "`cheap` has no target, as `nowhere` is missing"),
        (
            action("cheap", "bc", "a", "") + &*action("easy", "", "b", ""),
            r#"`cheap` needs AtLeast("c", 1), but `c` is 0; no action has the effect Increase("c")"#,
        ),
        (
            action("cheap", "bc", "a", "") + &*action("easy", "", "b", "") + &*action("deeper", "d", "c", ""),
            r#"`cheap` needs AtLeast("c", 1), but `c` is 0; `deeper` needs AtLeast("d", 1), but `d` is 0; no action has the effect Increase("d")"#,
        ),
        (
            action("hen", "b", "a", "") + &*action("egg", "a", "b", ""),
            r#"`hen` needs AtLeast("b", 1), but `b` is 0; `egg` needs AtLeast("a", 1), but `a` is 0; `hen` is itself blocked"#,
        ),
    ];
    for (branch, cause) in branches {
        assert_eq!(
            choice("", &wanting_a("", &[branch.clone(), action("dear", "", "a", "cost: 100")])),
            "dear"
        );
        let play = resolved("", &wanting_a("", &[branch]));
        assert_eq!(play.actions("ada"), [""; 0]);
        assert_eq!(
            play.resolves()[0][0].blocked_by,
            Some(format!(r#"it needs AtLeast("a", 1), but `a` is 0; {cause}"#))
        );
    }
}

#[test]
fn goals_compete_on_cost_ties_go_by_the_file_and_idling_comes_last_unless_it_has_a_cost() {
    let states = |ones: &str, [first, idle]: [&str; 2]| {
        let goals = format!(
            r#"(name: "idle", action: "rest", {idle}), (name: "first", conditions: [AtLeast("a", 1)], {first}), (name: "second", conditions: [AtLeast("b", 1)])"#
        );
        let actions = [
            action("rest", "", "", ""),
            action("for_b", "", "b", "cost: 5"),
            action("for_a", "", "a", "cost: 5"),
            action("twin", "", "ab", "cost: 5"),
        ];
        let play = resolved(ones, &format!("goals: [{goals}], actions: [{}]", actions.concat()));
        format!(
            "{}: {}",
            play.actions("ada")[0],
            play.resolves()[0].iter().map(|goal| goal.state.name()).collect::<Vec<_>>().join(" ")
        )
    };
    assert_eq!(states("", ["", ""]), "for_a started: spare chosen dearer");
    assert_eq!(states("", ["cost: 2", ""]), "for_b started: spare dearer chosen");
    assert_eq!(states("ab", ["", ""]), "rest started: chosen met met");
    assert_eq!(states("", ["", "cost: 3"]), "rest started: chosen dearer dearer");
}

#[test]
fn only_the_keys_that_an_unmet_goal_leads_to_are_sensed() {
    let actions = [action("it", "b", "a", r#"target: "x1""#), action("for_b", "c", "b", r#"target: "x2""#)];
    let play = resolved("b", &wanting_a("", &actions));
    assert_eq!(["a", "b", "x1", "c", "x2"].map(|key| play.sensings("ada", key).len()), [1, 1, 1, 0, 0]);
}

#[test]
fn in_random_plans_a_runnable_action_is_found_just_when_the_goal_can_be_reached() {
    let mut found = 0;
    for seed in 0..150 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut some =
            |chance: f64| "abcdef".chars().filter(|_| random.random_bool(chance)).collect::<String>();
        let ones = some(0.2).replace('a', "");
        let parts: Vec<(String, String)> = (0..7).map(|_| (some(0.3), some(0.25))).collect();
        let actions = parts.iter().enumerate().map(|(index, (needs, raises))| {
            action(
                &index.to_string(),
                needs,
                raises,
                &format!(
                    r#"cost: {}, target: "x{}""#,
                    random.random_range(0..5),
                    random.random_range(1..=10)
                ),
            )
        });
        let chosen = choice(&ones, &wanting_a("", &actions.collect::<Vec<_>>()));
        // Forwards, where the resolver works backwards.
        let reachable = (0..7).fold(ones.clone(), |known, _| {
            let doable = parts.iter().filter(|(needs, _)| needs.chars().all(|key| known.contains(key)));
            known.clone() + &*doable.map(|(_, raises)| raises.as_str()).collect::<String>()
        });
        assert_eq!(!chosen.is_empty(), reachable.contains('a'), "{seed}");
        if let Ok(index) = chosen.parse::<usize>() {
            assert!(parts[index].0.chars().all(|key| ones.contains(key)), "{seed}");
            found += 1;
        }
    }
    assert!((30..120).contains(&found), "{found}");
}
