//! Tells of the requests that lead to no script. Those that stop the app from starting are errors.

use super::discovery::Unresolved;
use super::model::Graph;
use crate::base::diagnostic::{Diagnostic, Diagnostics, closest, place};
use crate::base::path;
use crate::input::Class;
use crate::input::resolve::Resolution;
use crate::scan::{Certainty, Request, RequestKind};

/// Modules that no Mini Program has a use for. Emscripten's loaders of wasm ask for them when they run on Node.
const NODE_ONLY: [&str; 7] = ["child_process", "fs", "os", "path", "perf_hooks", "worker_threads", "ws"];

pub fn report(graph: &Graph<'_>, unresolved: &[Unresolved], faults: &mut Diagnostics) {
    let at_launch = graph.at_launch();
    for fault @ Unresolved { importer, request, resolution } in unresolved {
        let script = graph[*importer].script();
        let request = &script.facts.requests[*request];
        let stops_launch = request.certainty == Certainty::Always && at_launch.contains(importer);
        let is_optional = match request.certainty {
            Certainty::Always => false,
            // Libraries ask for Node's modules on paths that never run here.
            Certainty::Maybe => {
                let is_nodes =
                    request.specifier.starts_with("node:") || NODE_ONLY.contains(&request.specifier.as_str());
                is_require(request) && (is_nodes || path::is_built_npm(graph[*importer].name()))
            }
            Certainty::Guarded | Certainty::Listed => true,
        };
        let consequence = match (request.kind, resolution) {
            _ if is_optional => continue,
            (_, Resolution::Provided) => continue,
            (RequestKind::Dynamic { .. }, Resolution::UnknownPackage) => Some(tr!("this import() will reject")),
            (RequestKind::Dynamic { .. }, _) => None,
            (RequestKind::Static, _) if !script.is_transpiled => None,
            _ if stops_launch => None,
            _ => Some(tr!("the app starts, but this will fail when it runs")),
        };
        faults.fault(consequence, || describe(graph, fault, request));
    }
}

fn is_require(request: &Request) -> bool {
    matches!(request.kind, RequestKind::Require | RequestKind::RequireAsync)
}

fn describe(graph: &Graph<'_>, Unresolved { importer, resolution, .. }: &Unresolved, request: &Request) -> Diagnostic {
    let at = graph.excerpt(*importer, request.span);
    let specifier = &request.specifier;
    match resolution {
        Resolution::Found(file, _) => place::wrong_module_type(file, request.is_json, at),
        Resolution::Outside => place::outside_directory(specifier, at),
        Resolution::UnknownPackage | Resolution::Provided => place::unknown_package(specifier, at),
        Resolution::Missing if is_require(request) && specifier.ends_with(".json") => {
            place::required_json(specifier, at)
        }
        Resolution::Missing => {
            let project = graph.project;
            let wanted = path::join_url(path::dir_of(graph[*importer].name()), specifier);
            let scripts = project.files(Class::is_offered).filter(|file| project.is_script(file));
            let similar = closest(&wanted, scripts);
            let is_bundled = !is_require(request) && !graph[*importer].script().is_transpiled;
            place::missing_script(specifier, similar, is_bundled, at)
        }
    }
}
