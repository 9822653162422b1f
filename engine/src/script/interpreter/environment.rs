//! The functions, imports and constants that the code of a frame can name.
//!
//! In Rhai these are dynamic: an imported function sees its own file's, and behind those its caller's.

use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{
    AST, Dynamic, Engine, FnAccess, GlobalRuntimeState, ImmutableString, Locked, Position, Scope, Shared,
    Stmt,
};
use smallvec::{SmallVec, smallvec};

use super::code::{Code, FunctionId};
use super::evaluation::{Runner, custom_expression, register_expression};
use crate::script::script_error::Fallible;

/// The constants of one run of a file's top level, which functions read as `global::NAME`.
pub(crate) type Constants = Shared<Locked<BTreeMap<ImmutableString, Dynamic>>>;

/// An alias, and the module that the alias stands for.
pub(crate) type Import = (ImmutableString, Arc<Module>);

#[derive(Clone)]
pub(crate) struct Environment {
    /// The files whose functions can be called by name. The last file is searched first.
    pub(crate) files: SmallVec<[usize; 2]>,
    pub(crate) imports: Vec<Import>,
    pub(crate) constants: Constants,
}

/// An imported file whose top level has run.
pub(crate) struct Module {
    pub(crate) file: usize,
    pub(crate) imports: Vec<Import>,
    pub(crate) constants: Constants,
    /// The same module as Rhai needs it, with the exported variables.
    pub(crate) for_rhai: Shared<rhai::Module>,
}

/// A function that a call has resolved to, and the environment in which the function runs.
pub(crate) struct Callee {
    pub(crate) function: FunctionId,
    pub(crate) environment: Arc<Environment>,
}

impl Environment {
    pub(crate) fn of_own_file() -> Self {
        Self { files: smallvec![0], imports: Vec::new(), constants: Constants::default() }
    }

    /// Returns the environment of code in another file that is called from this environment.
    pub(crate) fn entering(&self, file: usize, imports: &[Import], constants: Constants) -> Arc<Self> {
        Arc::new(Self {
            files: self.files.iter().copied().chain([file]).collect(),
            imports: self.imports.iter().chain(imports).cloned().collect(),
            constants,
        })
    }

    pub(crate) fn find(
        self: &Arc<Self>,
        code: &Code,
        name: &str,
        arguments: usize,
        this_type: Option<&str>,
    ) -> Option<Callee> {
        let find =
            |this_type| self.files.iter().rev().find_map(|&file| code.find(file, name, arguments, this_type));
        let function = this_type.and_then(|_| find(this_type)).or_else(|| find(None))?;
        Some(Callee { function, environment: Arc::clone(self) })
    }

    /// Finds the function of a call such as `alias::name()`.
    pub(crate) fn find_imported(
        &self,
        code: &Code,
        namespace: &[ImmutableString],
        name: &str,
        arguments: usize,
    ) -> Option<Callee> {
        let mut module: Option<&Module> = None;
        for alias in namespace {
            let imports = module.map_or(&self.imports, |module| &module.imports);
            module = Some(&imports.iter().rfind(|import| import.0 == *alias)?.1);
        }
        let Module { file, imports, constants, .. } = module?;
        let function = code.find(*file, name, arguments, None)?;
        let is_public = code.function(function).definition.as_ref()?.access == FnAccess::Public;
        is_public.then(|| Callee { function, environment: self.entering(*file, imports, constants.clone()) })
    }

    /// Returns the state with which Rhai evaluates code of `file` in this environment, `level` calls deep.
    pub(crate) fn for_rhai(&self, runner: Runner<'_>, file: usize, level: usize) -> GlobalRuntimeState {
        let mut global = runner.engine.new_global_runtime_state();
        global.lib.extend(self.files.iter().map(|&file| runner.code.files[file].module.clone()));
        global.source = Some(runner.code.files[file].path.clone());
        global.level = level;
        self.install(&mut global);
        global
    }

    fn install(&self, global: &mut GlobalRuntimeState) {
        global.extend(self.imports.iter().map(|(alias, module)| (alias.clone(), module.for_rhai.clone())));
        global.constants = Some(self.constants.clone());
    }
}

const INSTALL: &str = "$install";

pub(crate) fn register(engine: &mut Engine) {
    register_expression(engine, INSTALL, |context, state| {
        if let Some(environment) = state.read_lock::<Environment>() {
            environment.install(context.global_runtime_state_mut());
        }
        Ok(Dynamic::UNIT)
    });
}

impl Module {
    pub(crate) fn new(
        runner: Runner<'_>,
        file: usize,
        imports: Vec<Import>,
        constants: Constants,
        exports: impl IntoIterator<Item = (ImmutableString, Dynamic)>,
    ) -> Fallible<Self> {
        // Rhai ties a module's functions to their imports and constants only by running a top level. This top level
        // just installs both.
        let own = Environment { files: SmallVec::new(), imports, constants };
        let install =
            Stmt::Expr(custom_expression(INSTALL, Dynamic::from(own.clone()), Position::NONE).into());
        let mut ast = AST::new([install], runner.code.files[file].module.clone());
        ast.set_source(runner.code.files[file].path.clone());
        let global = &mut runner.engine.new_global_runtime_state();
        let mut module = rhai::Module::eval_ast_as_new_raw(runner.engine, &mut Scope::new(), global, &ast)?;
        for (name, value) in exports {
            module.set_var(name, value);
        }
        module.build_index();
        Ok(Self { file, imports: own.imports, constants: own.constants, for_rhai: module.into() })
    }
}
