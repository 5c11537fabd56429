//! Who may ask. Any page in the user's browser, and any other user of the machine, can reach a
//! loopback port, so a request must be addressed to loopback, come from this app's own pages, and
//! bring the token.

use std::fmt;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};

use crate::refusal::Refusal;

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The secret of one start of the server.
#[derive(Clone)]
pub(crate) struct Token(String);

impl Token {
    pub(crate) fn random() -> Self {
        Self(format!("{:032x}", rand::random::<u128>()))
    }

    fn is(&self, text: &str) -> bool {
        constant_time_eq::constant_time_eq(self.0.as_bytes(), text.as_bytes())
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) async fn check(State(token): State<Token>, request: Request, next: Next) -> Response {
    let mut response = match admit(&token, &request) {
        Ok(Some(welcome)) => welcome,
        Ok(None) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The address with the token is answered here, by turning the token into a cookie.
fn admit(token: &Token, request: &Request) -> Result<Option<Response>, Refusal> {
    let text =
        |name: HeaderName| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    // Any port will do, since a tunnel can change it. The name stops DNS rebinding.
    let is_loopback = |host: &Authority| {
        LOOPBACK_NAMES.iter().any(|name| name.eq_ignore_ascii_case(host.host()))
            && !host.as_str().contains('@')
    };
    let host = text(header::HOST).and_then(|host| host.parse().ok()).filter(is_loopback);
    let host =
        host.ok_or(Refusal::new(StatusCode::FORBIDDEN, "This server answers only to localhost."))?;
    if text(header::ORIGIN)
        .is_some_and(|origin| !origin.eq_ignore_ascii_case(&format!("http://{host}")))
    {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "This server answers only its own pages."));
    }
    // A browser shares cookies between ports, so each port's has a name of its own.
    let name = format!("lasca-{}", host.port_u16().unwrap_or(80));
    let mut query = request.uri().query().unwrap_or_default().split('&');
    let is_in_query = query.any(|pair| pair.strip_prefix("token=").is_some_and(|it| token.is(it)));
    if request.uri().path() == "/" && is_in_query {
        let cookie = Cookie::build((name, token.to_string())).path("/").http_only(true);
        let set = cookie.same_site(SameSite::Strict).to_string();
        return Ok(Some(([(header::SET_COOKIE, set)], Redirect::to("/")).into_response()));
    }
    // Any other program on this host can set cookies, with any bytes in them.
    let has_cookie = request.headers().get_all(header::COOKIE).iter().any(|header| {
        let mut cookies = Cookie::split_parse(String::from_utf8_lossy(header.as_bytes())).flatten();
        cookies.any(|cookie| cookie.name() == name && token.is(cookie.value()))
    });
    let bearer = request.headers().typed_get::<Authorization<Bearer>>();
    // The pages hold no secret, and without the token they say how to get it.
    if !request.uri().path().starts_with("/api/")
        || is_in_query
        || has_cookie
        || bearer.is_some_and(|given| token.is(given.token()))
    {
        return Ok(None);
    }
    Err(Refusal::new(
        StatusCode::UNAUTHORIZED,
        "Open the address that `lasca serve` printed, with its token.",
    ))
}
