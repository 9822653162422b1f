//! The lowered functions of a script and of all that the script imports.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rhai::{AST, ASTFlags, ASTNode, Caches, Expr, ImmutableString, Position, ScriptFuncDef, Shared, Stmt};
use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::lower::{adds_variable, lower};
use super::tree::{Node, Site};
use crate::base::Name;
use crate::config::Source;
use crate::script::syntax::{FunctionBody, bodies, closure_name, walk};

type ParsedFile<'a> = (&'a Arc<Source>, &'a AST);

pub(crate) struct Code {
    /// The script's own file, followed by the files that the script imports.
    pub(crate) files: Vec<File>,
    /// The index of each imported file, by the name that `import` gives.
    pub(crate) imports: BTreeMap<Name, usize>,
    /// Rhai's cache of resolved calls, which all the runs of the script's own file share.
    pub(crate) caches: Mutex<Caches>,
}

pub(crate) struct File {
    pub(crate) source: Arc<Source>,
    pub(crate) path: ImmutableString,
    pub(crate) module: Shared<rhai::Module>,
    /// The file's top level, followed by its functions and closures.
    pub(crate) functions: Vec<Function>,
    by_name: FxHashMap<ImmutableString, Vec<usize>>,
    /// Each exported name, and the place of its variable in the top level's scope.
    pub(crate) exports: Vec<(ImmutableString, usize)>,
}

pub(crate) struct Function {
    /// `None` for a file's top level.
    pub(crate) definition: Option<Shared<ScriptFuncDef>>,
    /// The function's name in a save. Rhai's name for a closure is a hash, which may differ from process to process.
    pub(crate) label: Name,
    pub(crate) body: Node,
    pub(crate) sites: Vec<Site>,
    /// Whether the function can be suspended. Rhai can run any other function by itself.
    pub(crate) is_interpreted: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct FunctionId {
    pub(crate) file: usize,
    pub(crate) index: usize,
}

impl FunctionId {
    pub(crate) fn top_of(file: usize) -> Self {
        Self { file, index: 0 }
    }
}

impl Code {
    /// Lowers a script's own file, and all the files that the script imports, however indirectly.
    pub(crate) fn new(own: ParsedFile<'_>, imports: BTreeMap<Name, ParsedFile<'_>>) -> Self {
        let files: Vec<_> = [own].into_iter().chain(imports.values().copied()).collect();
        let bodies: Vec<_> = files.iter().map(|file| bodies(file.1)).collect();
        let analysis = Analysis::of(&bodies.iter().flatten().collect::<Vec<_>>());
        let file = |(&(source, ast), bodies): (_, &Vec<_>)| File::new(source, ast, bodies, &analysis);
        Self {
            files: files.iter().zip(&bodies).map(file).collect(),
            imports: imports.into_keys().zip(1..).collect(),
            caches: Mutex::new(Caches::new()),
        }
    }

    pub(crate) fn function(&self, id: FunctionId) -> &Function {
        &self.files[id.file].functions[id.index]
    }

    /// Finds a closure by the name that Rhai has given it, in whichever file has the closure.
    pub(crate) fn closure_named(&self, name: &str) -> Option<FunctionId> {
        let in_file =
            |(file, it): (usize, &File)| Some(FunctionId { file, index: *it.by_name.get(name)?.first()? });
        self.files.iter().enumerate().find_map(in_file).filter(|_| name.contains('$'))
    }

    /// Finds a function of one file. `this_type` selects the methods that are written for one type, as in
    /// `fn int.double()`.
    pub(crate) fn find(
        &self,
        file: usize,
        name: &str,
        arguments: usize,
        this_type: Option<&str>,
    ) -> Option<FunctionId> {
        let mut candidates =
            self.files[file].by_name.get(name)?.iter().map(|&index| FunctionId { file, index });
        candidates.find(|&id| {
            let definition = self.function(id).definition.as_ref();
            definition.is_some_and(|it| it.params.len() == arguments && it.this_type.as_deref() == this_type)
        })
    }
}

impl File {
    fn new(source: &Arc<Source>, ast: &AST, bodies: &[FunctionBody<'_>], analysis: &Analysis) -> Self {
        let closures = closure_positions(bodies);
        let mut by_name = FxHashMap::<_, Vec<usize>>::default();
        let mut functions = Vec::new();
        for function in bodies {
            let label = match closures.get(function.name()) {
                Some(at) => format!("{}:{}", at.line().unwrap_or(0), at.position().unwrap_or(0)),
                None => function.definition.map(ToString::to_string).unwrap_or_default(),
            };
            let (body, sites) = lower(analysis, function);
            by_name.entry(function.name().into()).or_default().push(functions.len());
            functions.push(Function {
                definition: function.definition.cloned(),
                label: label.as_str().into(),
                body,
                sites,
                is_interpreted: analysis.is_interpreted(function.name()),
            });
        }
        Self {
            source: Arc::clone(source),
            path: source.path().into(),
            module: Shared::clone(ast.shared_lib()),
            functions,
            by_name,
            exports: exports(ast.statements()),
        }
    }
}

fn closure_positions(bodies: &[FunctionBody<'_>]) -> FxHashMap<String, Position> {
    let mut positions = FxHashMap::default();
    for body in bodies {
        walk(&body.statements, |node, _| {
            if let ASTNode::Expr(expr @ Expr::DynamicConstant(_, position)) = node
                && let Some((name, _)) = closure_name(expr)
            {
                let first = positions.entry(name).or_insert(*position);
                *first = *position.min(first);
            }
        });
    }
    positions
}

fn exports(top_level: &[Stmt]) -> Vec<(ImmutableString, usize)> {
    let mut variables = Vec::new();
    let mut exports = Vec::new();
    for statement in top_level {
        let (variable, alias) = match statement {
            Stmt::Var(parts, flags, _) => {
                variables.extend(adds_variable(statement).then_some(&parts.0.name));
                (&parts.0, flags.contains(ASTFlags::EXPORTED).then_some(&parts.0))
            }
            Stmt::Export(parts, _) => (&parts.0, Some(if parts.1.is_empty() { &parts.0 } else { &parts.1 })),
            _ => continue,
        };
        let place = variables.iter().rposition(|&name| *name == variable.name);
        exports.extend(alias.map(|alias| alias.name.clone()).zip(place));
    }
    exports.sort_by_key(|export| export.1);
    exports
}
