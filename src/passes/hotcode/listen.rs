//! `collect --listen`: receives the posts of a build that was instrumented with `--send`.

use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use anyhow::Result;
use tiny_http::{Method, Request, Response, Server};

use crate::base::diagnostic::{self, hotcode};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7878";

/// Some forty times the first report of a 6 MB app.
const MAX_POST_BYTES: usize = 8 << 20;

pub struct Listener(Server);

impl Listener {
    /// A port alone means loopback.
    pub fn bind(address: &str) -> Result<Self> {
        let local =
            address.trim_start_matches(':').parse().ok().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let resolved = local.map_or_else(|| address.to_socket_addrs().map(Iterator::collect), |local| Ok(vec![local]));
        let addresses: Vec<_> = resolved.map_err(|cause| hotcode::cannot_listen(address, &cause))?;
        Ok(Self(Server::http(&addresses[..]).map_err(|cause| hotcode::cannot_listen(address, &cause))?))
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.0.server_addr())
    }

    /// Runs until the process is stopped. A thread for each post keeps a stalled phone from holding up the others.
    pub fn serve(&self, receive: impl Fn(&str) -> Result<()> + Sync) {
        std::thread::scope(|threads| {
            for mut request in self.0.incoming_requests() {
                let receive = &receive;
                threads.spawn(move || {
                    let status = handle(&mut request, receive);
                    // A sender that has gone needs no answer.
                    let _ = request.respond(Response::empty(status));
                });
            }
        });
    }
}

fn handle(request: &mut Request, receive: impl Fn(&str) -> Result<()>) -> u16 {
    if *request.method() != Method::Post {
        return 405;
    }
    let mut body = Vec::new();
    let is_declared_small = request.body_length().is_none_or(|length| length <= MAX_POST_BYTES);
    if is_declared_small && request.as_reader().take(MAX_POST_BYTES as u64 + 1).read_to_end(&mut body).is_err() {
        return 400;
    } else if !is_declared_small || body.len() > MAX_POST_BYTES {
        hotcode::post_too_large(MAX_POST_BYTES).print();
        return 413;
    }
    match receive(&String::from_utf8_lossy(&body)).inspect_err(diagnostic::print_error) {
        Ok(()) => 204,
        Err(_) => 400,
    }
}
