//! Random Rhai programs that wait in every kind of place, and what plain Rhai makes of them.

use std::sync::{Arc, Mutex};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rhai::module_resolvers::StaticModuleResolver;
use rhai::{Dynamic, Engine, EvalAltResult, Module, OptimizationLevel, Scope};

use super::{Play, SCRIPT, Setup};

const LIBRARY_PATH: &str = "scripts/lib.rhai";
const LIBRARY: &str = "
    export const BASE = if wait(0) { 7 } else { 0 };
    let hidden = [1, 2];
    export hidden as pair;
    private fn inner(x) { wait(0); x + global::BASE }
    fn slow(x) { inner(x) % 50 }
    fn fail(x) { wait(0); [1][x] }
    fn apply(f, x) { wait(0); f.call(x) }";

/// `w` waits, `p` shows the order of evaluation, and the others are methods.
const HELPERS: &str = r#"
import "lib" as lib;
const LIMIT = 3;
const FIXED = [4, 5];
fn w(x) { wait(0); x }
fn p(x) { print(x); x }
fn bump(by) { this += 1; wait(0); this = (this + by) % 90; this }
fn grow(x) { this.push(x % 9); wait(0); if x == 2 { throw "two"; } this[-1].bump(1); this.len() }
fn int.kind() { w(1) }
fn kind() { w(2) }
fn down(n) { if n <= 0 { return w(global::LIMIT); } n + down(n - 1) }
"#;

pub struct RandomProgram(String);

impl RandomProgram {
    pub fn new(seed: u64) -> Self {
        let mut writer =
            Writer { random: Pcg32::seed_from_u64(seed), scope: Names::default(), count: 0, functions: 0 };
        let mut text = HELPERS.to_owned();
        for _ in 0..3 {
            writer.scope =
                Names { numbers: vec!["x".into(), "y".into()], can_return: true, ..Names::default() };
            let body = writer.block_with(2, |writer| writer.number(2));
            text += &format!("fn f{}(x, y) {body}\n", writer.functions);
            writer.functions += 1;
        }
        writer.scope = Names::default();
        for _ in 0..8 {
            let statement = writer.statement(3);
            text += &if statement.starts_with("let") || writer.random.random_bool(0.1) {
                format!("{statement}\n")
            } else {
                format!("try {{ {statement} }} catch (error) {{ print(error); }}\n")
            };
        }
        Self(text + writer.print_all().as_str())
    }

    /// Plays the program to its end, with `step` for each tick, and compares its prints and its failure with plain
    /// Rhai's. Returns the number of prints, and whether the program fails.
    #[track_caller]
    pub fn assert_as_in_plain_rhai(&self, step: impl Fn(&mut Play)) -> (usize, bool) {
        let script = format!("{} print(\"end\");", self.0);
        let mut play = Setup::scene(r#"script: "test""#).script(&script).file(LIBRARY_PATH, LIBRARY).start();
        let mut prints = Vec::new();
        while prints.pop_if(|last| last == "end").is_none() && play.stage.problems().is_empty() {
            step(&mut play);
            assert!(
                play.events.len() == play.prints().len() || !play.stage.problems().is_empty(),
                "{:?}",
                play.events
            );
            prints.extend(play.prints().into_iter().map(String::from));
            play.events.clear();
        }
        let (expected, line) = self.in_plain_rhai();
        // Rhai blames an error in a closure on the file that has called the closure, and the engine on the closure's own.
        let blamed = |text: &str| {
            let line =
                text.split_once("\"line\": ").and_then(|(_, rest)| rest.split(',').next()?.parse().ok());
            let is_in_closure = text.contains("function 'apply'") || line > Some(LIBRARY.lines().count());
            // Rhai also calls a map's `map` by the name `filter` in its errors.
            let text = text.replace("filter", "map");
            if is_in_closure { text.replace(LIBRARY_PATH, SCRIPT) } else { text }
        };
        let difference = prints.iter().zip(&expected).find(|(got, expected)| blamed(got) != blamed(expected));
        let failure = play.stage.problems().first().map(|problem| problem.line());
        let got = (difference, prints.len(), failure);
        assert!(
            got == (None, expected.len(), line),
            "{got:?}, not {} prints and {line:?}\n{:?}\n{}",
            expected.len(),
            play.stage.problems(),
            self.0
        );
        (prints.len(), line.is_some())
    }

    /// Returns the prints, and the line of an uncaught error, with waits that do nothing.
    fn in_plain_rhai(&self) -> (Vec<String>, Option<usize>) {
        let prints = Arc::new(Mutex::new(Vec::new()));
        let mut engine = Engine::new();
        let printed = Arc::clone(&prints);
        engine
            .set_optimization_level(OptimizationLevel::None)
            .set_max_expr_depths(0, 0)
            .set_max_call_levels(32)
            .on_print(move |text| printed.lock().unwrap().push(text.to_owned()))
            .register_fn("wait", |_: Dynamic| true);
        let compile = |engine: &Engine, text: &str, path: &str| {
            let mut ast = engine.compile(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
            ast.set_source(path);
            ast
        };
        let mut modules = StaticModuleResolver::new();
        let library = compile(&engine, LIBRARY, LIBRARY_PATH);
        modules.insert("lib", Module::eval_ast_as_new(Scope::new(), &library, &engine).unwrap());
        engine.set_module_resolver(modules);
        let error = engine.run_ast(&compile(&engine, &self.0, SCRIPT)).err();
        (prints.lock().unwrap().clone(), error.map(|error| innermost_line(&error).unwrap()))
    }
}

fn innermost_line(error: &EvalAltResult) -> Option<usize> {
    let inner = if let EvalAltResult::ErrorInFunctionCall(.., inner, _) = error {
        innermost_line(inner)
    } else {
        None
    };
    inner.or(error.position().line())
}

#[derive(Clone, Default)]
struct Names {
    numbers: Vec<String>,
    arrays: Vec<String>,
    objects: Vec<String>,
    closures: Vec<String>,
    is_in_loop: bool,
    is_in_catch: bool,
    can_return: bool,
}

struct Writer {
    random: Pcg32,
    scope: Names,
    count: usize,
    functions: usize,
}

impl Writer {
    fn one_of<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options.choose(&mut self.random).unwrap()
    }

    /// Fills in a template, in which `$N` is a number, `$B` a boolean, `$A` an array and `$S` a block. Small letters are
    /// variables: `$n` a number, `$a` an array, `$o` an object and `$c` a closure. `$1` is a closure's body.
    fn fill(&mut self, templates: &[&str], depth: u32) -> Option<String> {
        let mut parts = self.one_of(templates).split('$');
        let mut text = parts.next()?.to_owned();
        for part in parts {
            let (kind, rest) = part.split_at(1);
            text += &match kind {
                "N" => self.number(depth),
                "B" => self.boolean(depth),
                "A" => self.array(depth),
                "S" => self.block_with(depth, |_| String::new()),
                "L" => self.scoped(|writer| {
                    writer.scope.is_in_loop = true;
                    writer.block_with(depth, |_| String::new())
                }),
                "C" => self.scoped(|writer| {
                    writer.scope.is_in_catch = true;
                    writer.block_with(depth, |_| String::new())
                }),
                "V" => self.block_with(depth, |writer| writer.number(depth)),
                "n" => self.scope.numbers.choose(&mut self.random)?.clone(),
                "a" => self.scope.arrays.choose(&mut self.random)?.clone(),
                "o" => self.scope.objects.choose(&mut self.random)?.clone(),
                "c" => self.scope.closures.choose(&mut self.random)?.clone(),
                "f" => format!("f{}", (0..self.functions).collect::<Vec<_>>().choose(&mut self.random)?),
                // A closure captures only numbers and closures, because Rhai refuses a method's closure the use of the
                // method's own receiver.
                "1" => self.scoped(|writer| {
                    let Names { mut numbers, closures, .. } = writer.scope.clone();
                    numbers.push("x".into());
                    writer.scope = Names { numbers, closures, can_return: true, ..Names::default() };
                    format!("({})", writer.block_with(depth, |writer| writer.number(depth)))
                }),
                other => format!("${other}"),
            };
            text += rest;
        }
        Some(text)
    }

    fn any(&mut self, templates: &[&str], depth: u32) -> String {
        loop {
            if let Some(text) = self.fill(templates, depth.saturating_sub(1)) {
                return text;
            }
        }
    }

    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.clone();
        let text = write(self);
        self.scope = outer;
        text
    }

    fn block_with(&mut self, depth: u32, last: impl FnOnce(&mut Self) -> String) -> String {
        self.scoped(|writer| {
            let count = writer.random.random_range(0..=depth + 1);
            let statements: String = (0..count).map(|_| writer.statement(depth) + "\n").collect();
            format!("{{ {statements} {} }}", last(writer))
        })
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self
                .any(&["0", "1", "2", "3", "$n", "$n", "w(1)", "w($n)", "p(2)", "$o.n", "lib::BASE"], 0);
        }
        let templates = [
            "w($N)",
            "p($N)",
            "($N + $N)",
            "($N - $N)",
            "($N * $N % 7)",
            "(9 / ($N + 1))",
            "(-$n + $N)",
            "max($n, $N)",
            "$n.bump($N)",
            "$a.grow($N)",
            "$a[$N % 2].bump($N)",
            "$o.list.grow($N)",
            "$o.add($N)",
            "$o.list[0].bump(1)",
            "$c.call($N)",
            "call($c, w($N))",
            "lib::apply($c, $N)",
            "$f($N, $N)",
            "$f($n, $V)",
            "down($N % 4)",
            "lib::slow($N)",
            "lib::fail($N % 2)",
            "lib::pair[w(1)]",
            "$A.len()",
            "$A[$N % 2]",
            "w($A)[w(0)].bump(2)",
            "$n.kind()",
            "$A.kind()",
            "#{a: $N, b: $N}.a",
            "(if $B $V else $V)",
            "(w(()) ?? $N)",
            "($o.none ?? $N ?? $N)",
            "($o.none?.bump($N).bump(1) ?? $N)",
            "$o?.list?[w(0)]?.bump($N)",
            "`${$N}:${$N}`.len()",
            "($V)",
            "(switch $N % 4 { 0 => $N, 1 if $B => $N, 1 | 2 if $B => $N, 2..4 if $B => $N, _ => $N })",
            "(loop { if $B { break $N; } break w(5); })",
            "$A.reduce(|sum, x| $1 + sum, $N)",
            "$A.reduce_rev(|sum, x, i| w(sum - i) + x, 0)",
            "$A.index_of(|x| $1 > 1)",
            "($A.find(|x| $1 > 1) ?? 0)",
            "($A.find_map(|x| if w(x) > 1 { x * 2 }) ?? 0)",
            "#{a: 1, b: $N}.map(|key, x| $1).b",
            "global::FIXED.grow(1)",
            "$o.list.pop().bump($N).bump(p(1))",
            "$o.call(|by| { wait(0); this.n += by; this.n }, $N)",
        ];
        self.any(&templates, depth)
    }

    fn boolean(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self
                .any(&["true", "false", "wait(0)", "!wait(0)", "p(false)", "0.wait()", "($N < $N)"], 0);
        }
        let templates = [
            "($N < $N)",
            "($N == $N)",
            "($B && $B)",
            "($B || $B || $B)",
            "($B && $B || $B)",
            "!$B",
            "w($B)",
            "($N in $A)",
            "$A.some(|x| $1 > 2)",
            "$A.all(|x| $1 > 0)",
            "Fn(\"wait\").call(0)",
            "w(if $B { true } else { 1 })",
        ];
        self.any(&templates, depth)
    }

    fn array(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.any(&["[1, 2, 3]", "$a", "$o.list", "[w(2), 0]", "global::FIXED"], 0);
        }
        let templates = [
            "[$N, $N]",
            "[$N, $N, $N]",
            "w($A)",
            "$A.map(|x| $1)",
            "$A.map(|x, i| w(x) + i)",
            "$A.map(|| w(this + 1))",
            "$A.filter(|x| $1 > 0)",
            "map($A, |x| $1)",
            "$a.drain(|x| w(x) > 3)",
            "$A.map($c)",
            "$A.map(Fn(\"w\"))",
            "#{a: $N, b: $N}.filter(|key| w(this) > 0).values()",
            "$A.retain(|x| w(x) > 1)",
        ];
        self.any(&templates, depth)
    }

    fn statement(&mut self, depth: u32) -> String {
        if self.random.random_bool(0.3) {
            return self.definition(depth);
        }
        let mut templates = vec![
            "wait(0);",
            "print($N);",
            "print($A);",
            "$n = $N % 99;",
            "$n += $N % 5;",
            "$a[$N % 2] = $N;",
        ];
        templates.extend(["$o.list[$N % 2] += $N;", "$o.n = $N;", "push($a, $N);", "$a.push($N);"]);
        templates.extend(
            self.scope
                .is_in_loop
                .then_some(["if $B { break; }", "if $B { continue; }"])
                .into_iter()
                .flatten(),
        );
        templates.extend(self.scope.is_in_catch.then_some("if $B { throw; }"));
        templates.extend(self.scope.can_return.then_some("if $B { return $N; }"));
        if depth > 0 {
            templates.extend([
                "if $B $S",
                "if $B $S else if $B $S else $S",
                "$S",
                "for i in 0..$N % 3 $L",
                "for i in 1..=2 $L",
                "for (item, i) in $A { print([item, i]); $L }",
                "for i in range($N % 3, 6, 2) { print(i); $L }",
                "for i in range(1.0, 0.0, -0.4) { wait(0); print(i); }",
                "for c in `a${$N}`.chars() { print(w(c)); }",
                "for c in w(\"ab\") { print(w(c)); }",
                "{ let laps = 0; while ({ laps += 1; laps < 3 }) && $B $L }",
                "{ let laps = 0; do { laps += 1; if laps > 2 { break; } $L } until $B; }",
                "try $S catch (error) { print(error); $C }",
                "try { $S lib::fail(4); } catch $C",
                "try { throw $A; } catch (error) { $C print(error); }",
                "if $B { throw $N; }",
                "$a.for_each(|| { wait(0); this += 1; });",
                "$o.list.for_each(|i| { this = w(i); });",
                "{ let kept = []; for i in 0..2 { kept.push(|| w(i)); } print(kept.map(|f| f.call())); }",
                "{ import \"lib\" as again; print(again::slow($N)); }",
            ]);
        }
        self.any(&templates, depth)
    }

    fn definition(&mut self, depth: u32) -> String {
        self.count += 1;
        let kind = self.random.random_range(0..5);
        // Few names for numbers, so that they often shadow each other.
        let name = if kind < 2 { format!("n{}", self.count % 3) } else { format!("v{}", self.count) };
        let object = "#{n: $N, list: [$N, 1], add: |by| { this.n += w(by) % 9; this.list.grow(1) }}";
        let value = self.any(&[["$N", "$N", "[$N, 1, 2]", object, "|x| $1"][kind]], depth);
        let Names { numbers, arrays, objects, closures, .. } = &mut self.scope;
        [numbers, arrays, objects, closures][kind.saturating_sub(1)].push(name.clone());
        let capture =
            if self.random.random_bool(0.4) { format!("let holder = || {name};") } else { String::new() };
        format!("let {name} = {value}; {capture}")
    }

    fn print_all(&self) -> String {
        let objects = self.scope.objects.iter().map(|name| format!("[{name}.n, {name}.list]"));
        let all = self.scope.numbers.iter().chain(&self.scope.arrays).cloned().chain(objects);
        all.map(|value| format!("print({value});")).collect()
    }
}
