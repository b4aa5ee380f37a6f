//! Who is asking, and whether they ask too often.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use governor::DefaultKeyedRateLimiter;
use governor::clock::Clock;

use super::refusal::Refused;
use crate::server::App;

/// The address that a request counts against. For IPv6 it is the /64, since a host has a whole one.
#[derive(Clone, Copy)]
pub struct Client(pub IpAddr);

impl FromRequestParts<Arc<App>> for Client {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        let peer = parts.extensions.get().map(|ConnectInfo::<SocketAddr>(peer)| peer.ip());
        let address = forwarded(&parts.headers, app.config.trusted_proxies).or(peer);
        Ok(Self(match address.unwrap_or(Ipv4Addr::UNSPECIFIED.into()).to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }))
    }
}

impl Client {
    /// Counts one request against `rate`.
    pub fn spend(self, rate: &DefaultKeyedRateLimiter<IpAddr>) -> Result<(), Refused> {
        rate.check_key(&self.0).map_err(|until| {
            Refused::new(StatusCode::TOO_MANY_REQUESTS, "too many requests from this address")
                .retry_after(until.wait_time_from(rate.clock().now()).as_secs() + 1)
        })
    }
}

/// What the outermost trusted proxy saw. Anything to the left of that is the client's own claim.
fn forwarded(headers: &HeaderMap, trusted_proxies: usize) -> Option<IpAddr> {
    let values = headers.get_all("x-forwarded-for").iter();
    let hops = values.flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
    let hop = str::from_utf8(hops.rev().nth(trusted_proxies.checked_sub(1)?)?).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}
