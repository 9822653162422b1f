//! A script pauses anywhere, and means what it would mean in plain Rhai.

use crate::support::{Play, RandomProgram, Setup, assert_has};

#[test]
fn random_programs_print_and_fail_as_in_plain_rhai() {
    let outcomes: Vec<_> =
        (0..400).map(|seed| RandomProgram::new(seed).assert_as_in_plain_rhai(Play::step)).collect();
    let (prints, failures) =
        (outcomes.iter().map(|it| it.0).sum::<usize>(), outcomes.iter().filter(|it| it.1).count());
    assert!(prints > 2000 && (10..200).contains(&failures), "{prints} prints and {failures} failures");
}

#[test]
fn a_method_that_pauses_shares_its_captured_receiver_with_other_strands() {
    let script = "fn fill() { this.push(1); wait(1); this.push(3); }
        let box = #{list: []};
        start(|| { wait(0.5); box.list.push(2); });
        box.list.fill();
        print(box.list);";
    assert_eq!(Setup::ada(script).play(2.0).prints(), ["[1, 2, 3]"]);
}

#[test]
fn a_strand_uses_a_variable_on_which_another_is_paused_in_a_method() {
    let script = r#"let bo = agent("bo"); start(|| print(bo.name)); bo.idle(1).wait(); print(time());"#;
    assert_eq!(Setup::ada(script).play(2.0).prints(), ["bo", "1.0"]);
}

#[test]
fn a_callback_that_pauses_can_change_a_property() {
    let script =
        "me.data.list = [1, 2]; me.data.list.for_each(|| { wait(0.1); this *= 2; }); print(me.data.list);";
    assert_eq!(Setup::ada(script).play(1.0).prints(), ["[2, 4]"]);
}

#[test]
fn a_condition_may_pause_too() {
    let script = "let tries = 0; wait_until(|| { tries += 1; wait(1); tries == 2 }); print(time().round());";
    assert_eq!(Setup::ada(script).play(3.0).prints(), ["2.0"]);
}

#[test]
fn a_pause_in_a_comparer_is_refused_with_its_line_and_what_to_write() {
    let written = Setup::ada("let list = [2, 1];\nlist.sort(|a, b| { wait(1); a - b });").project().check();
    assert_has(&written[0].render(), "test.rhai:2:20");
    assert_has(&written[0].render(), "cannot pause inside the closure of `sort`");
    let script = "fn rest() {\n wait(1); }\nlet list = [2, 1];\nlist.sort(|a, b| { rest(); a - b });";
    let met = Setup::ada(script).start().run(0.1).problem();
    assert_has(&met, "test.rhai:2:2: a script cannot pause here");
    assert_has(&met, "wait in a `for` loop first");
}

#[test]
fn a_stage_with_paused_scripts_moves_between_threads() {
    let mut play =
        Setup::ada("let n = 0; let f = || n += 1; loop { wait(1); f.call(); print(n); }").play(1.5);
    play = std::thread::spawn(move || {
        play.run(1.0);
        play
    })
    .join()
    .unwrap();
    assert_eq!(play.run(1.0).prints(), ["1", "2", "3"]);
}

#[test]
fn deep_nesting_in_functions_that_never_pause_is_stopped_before_the_stack_ends() {
    let nested = |next: u32| (0..28).fold(format!("f{next}()"), |inner, _| format!("if true {{ {inner} }}"));
    let functions: String =
        (0..30).map(|index| format!("fn f{index}() {{ {} }}\n", nested(index + 1))).collect();
    let setup = Setup::ada(&format!("{functions} fn f30() {{ 1 }} print(f0());"));
    let mut play = setup.start();
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(move || {
        play.step();
        play
    });
    let play = thread.unwrap().join().unwrap();
    assert!(play.prints() == ["1"] || play.problem().contains("nest too deeply"));
}
