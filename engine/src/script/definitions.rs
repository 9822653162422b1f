//! Writes the definition file from which editors complete and explain the engine's functions.

use super::catalog::{FUNCTIONS, PROPERTIES, PropertyInfo};
use crate::simulation::Extensions;

const HEADING: &str = "\
//! What Lookalive adds to Rhai, for editors. `lookalive definitions` prints this file afresh.

module static;

/// The agent whose script this is.
const me: thing;
";

pub(crate) fn definitions(host: &Extensions) -> String {
    let functions = FUNCTIONS.iter().map(|function| {
        let parameters =
            function.all_parameters().into_iter().map(|name| format!("{name}: {}", type_of(name)));
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        format!(
            "\n/// {}\nfn {}({parameters}) -> {};\n",
            function.help,
            function.title().1,
            function.return_type
        )
    });
    let properties = PROPERTIES.iter().map(|PropertyInfo { owner, name, type_name, can_be_set, help }| {
        let setter = can_be_set
            .then(|| format!("\n/// {help}\nfn set {name}({owner}: {owner}, value: {type_name});\n"));
        format!(
            "\n/// {help}\nfn get {name}({owner}: {owner}) -> {type_name};\n{}",
            setter.unwrap_or_default()
        )
    });
    let tasks = host.tasks.own_names().filter(|name| rhai::is_valid_function_name(name));
    let tasks = tasks.map(|name| {
        format!("\n/// The game's own task. It takes any arguments.\nfn {name}(me: thing) -> task;\n")
    });
    let own = host.functions.keys().filter(|name| rhai::is_valid_function_name(name));
    let own = own
        .map(|name| format!("\n/// The game's own function. It takes any arguments.\nfn {name}() -> ?;\n"));
    [HEADING.to_owned()].into_iter().chain(functions).chain(properties).chain(tasks).chain(own).collect()
}

/// Returns the Rhai type of a parameter. The type is `?` if several are accepted, as for a place, or for a number
/// that may be an integer.
fn type_of(parameter: &str) -> &str {
    match parameter {
        "me" => "thing",
        "thing" | "task" | "strand" | "vec3" => parameter,
        "clip" | "expression" | "event" | "key" | "layer" | "sequence" | "tag" => "String",
        "closure" | "handler" | "test" => "FnPtr",
        "condition" => "bool",
        "fields" => "Map",
        _ => "?",
    }
}
