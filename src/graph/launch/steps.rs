//! The steps of a page's or component's loading that have an effect, and whether they can be run without it.

use super::run::{self, Load, Module, ModuleId, Modules, ProgramCache};
use crate::base::ids::FileId;
use crate::base::search::{self, Chains, Found};
use crate::graph::{Effect, Graph, Node};

pub struct Launch {
    modules: Modules,
    /// The way from each module to one with an effect, unless app.js has run that already.
    ways: Chains<ModuleId>,
    /// Whether each module is a whole script that any other may require.
    stands_alone: Vec<bool>,
}

pub struct Steps {
    pub first: Effect,
    /// The outermost scripts with an effect, in order. `None` if to require those would not do the same.
    pub scripts: Option<Vec<FileId>>,
}

impl Launch {
    pub fn follow(graph: &Graph<'_>, units: &[FileId], cache: &ProgramCache) -> Self {
        let app = graph.app().map(|app| app.script);
        // Which of webpack's modules app.js loads is known only by following it.
        let has_registry = graph.scripts().any(|script| !graph[script].facts().webpack.modules.is_empty());
        let first = if has_registry { app } else { None };
        let entries: Vec<_> = first.into_iter().chain(units.iter().copied()).collect();
        let modules = run::load_all(graph, &entries, cache);

        let of_app = graph.closure(app, Node::sure_needs).into_iter().filter_map(|script| modules.of_script[script]);
        let sure_loads = |module: ModuleId| modules.list[module].loads.iter().filter(|load| load.is_sure);
        let of_app = search::closure(of_app, |module| sure_loads(module).map(|load| load.module));
        let mut loaders = vec![Vec::new(); modules.list.len()];
        let later = || modules.list.iter().enumerate().filter(|(id, _)| !of_app.contains(id));
        later().for_each(|(id, module)| module.loads.iter().for_each(|load| loaders[load.module].push(id)));
        let effectful = later().filter(|(_, module)| module.effect.is_some()).map(|(id, _)| id);
        let stands_alone = |module: &Module| {
            let node = &graph[module.script];
            module.is_whole_script && !module.registers && node.unit.is_none() && graph.starts_in_main(module.script)
        };
        Self {
            ways: Chains::search(effectful, |module| loaders[module].iter().copied()),
            stands_alone: modules.list.iter().map(stands_alone).collect(),
            modules,
        }
    }

    /// `None` if loading the unit of `script` has no effect.
    pub fn steps_of(&self, script: FileId) -> Option<Steps> {
        let module = self.modules.of_script[script]?;
        let first = self.modules.list[self.ways.way_back(module).last()?].effect?;
        let mut walk = Walk { launch: self, met: Found::default(), loading: Vec::new(), scripts: Vec::new() };
        Some(match walk.visit(module) {
            Ok(()) => Steps { first, scripts: Some(walk.scripts) },
            Err(blocking) => Steps { first: self.nearest_effect(blocking), scripts: None },
        })
    }

    /// For one of the scripts of some [`Steps`].
    pub fn effect_of(&self, script: FileId) -> Effect {
        self.nearest_effect(self.modules.of_script[script].expect("it has been loaded"))
    }

    fn nearest_effect(&self, module: ModuleId) -> Effect {
        self.ways
            .way_back(module)
            .last()
            .and_then(|last| self.modules.list[last].effect)
            .expect("it leads to an effect")
    }
}

struct Walk<'a> {
    launch: &'a Launch,
    met: Found<ModuleId>,
    loading: Vec<ModuleId>,
    scripts: Vec<FileId>,
}

impl Walk<'_> {
    /// Fails with the module whose effect cannot be had by requiring a script.
    fn visit(&mut self, id: ModuleId) -> Result<(), ModuleId> {
        let Launch { modules, ways, .. } = self.launch;
        if !self.met.insert(id) {
            return Ok(());
        }
        let module = &modules.list[id];
        if module.effect.is_none() {
            let earlier = (self.scripts.len(), self.met.len());
            self.loading.push(id);
            let mut loads = module.loads.iter().filter(|load| ways.contains(load.module));
            let outcome = loads.try_for_each(|Load { module, is_sure }| match is_sure {
                true => self.visit(*module),
                false => self.met.contains(module).then_some(()).ok_or(*module),
            });
            self.loading.pop();
            let Err(blocking) = outcome else { return Ok(()) };
            self.scripts.truncate(earlier.0);
            self.met.truncate(earlier.1);
            return self.take_whole(id).map_err(|_| blocking);
        }
        self.take_whole(id)
    }

    fn take_whole(&mut self, id: ModuleId) -> Result<(), ModuleId> {
        let Launch { modules, stands_alone, .. } = self.launch;
        let loaded = search::closure([id], |module| modules.list[module].loads.iter().map(|load| load.module));
        // On a cycle, it matters from which end the modules are entered.
        if !stands_alone[id] || self.loading.iter().any(|outer| loaded.contains(outer)) {
            return Err(id);
        }
        self.scripts.push(modules.list[id].script);
        Ok(())
    }
}
