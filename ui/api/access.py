"""Who may come in: the token, and the sign-in that trades it for a cookie."""

import hmac
import secrets
import time
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import parse_qs

from fastapi import HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

LOGIN_PATH = "/login"
_SESSION_SECONDS = 30 * 24 * 3600
_LOGIN_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>Sign in · Ask the Abstracts</title>
<style>
  main {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 22rem; margin: 18vh auto 0; padding: 0 1rem }}
  input, button {{ font: inherit; box-sizing: border-box; width: 100%; padding: .5rem; margin: .25rem 0 .75rem }}
</style>
<main>
  <h1>Ask the Abstracts</h1>
  <p role="status">{message}</p>
  <form method="post" action="{action}">
    <label for="token">Token</label>
    <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
    <button>Sign in</button>
  </form>
</main>
</html>
"""


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def token_for(address: str, configured: str | None) -> str | None:
    """The token that a server on this address asks for. Only loopback may go without."""
    return configured or (None if is_loopback(address) else secrets.token_urlsafe(24))


@dataclass(frozen=True)
class Lock:
    token: str = field(repr=False)

    def admits(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), self.token.encode()):
            return True
        session = request.cookies.get(self._cookie_name(), "")
        expiry = session.partition(".")[0]
        return hmac.compare_digest(session.encode(), self._session(expiry).encode()) and int(expiry) > time.time()

    def challenge(self, request: Request) -> Response:
        """A browser gets the sign-in page; a program, an error."""
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            return _login_page("This library needs a token. Whoever runs the server has it.")
        needed = "The token is missing or wrong. Send the server's ABSTRACTS_TOKEN as 'Authorization: Bearer TOKEN'."
        raise HTTPException(401, needed, {"WWW-Authenticate": "Bearer"})

    async def sign_in(self, request: Request) -> Response:
        given = parse_qs((await request.body()).decode(errors="replace")).get("token", [""])[0]
        if not hmac.compare_digest(given.strip().encode(), self.token.encode()):
            return _login_page("That is not the token. Check it and try again.")
        response = RedirectResponse("/", 303)
        response.set_cookie(
            self._cookie_name(),
            self._session(str(int(time.time()) + _SESSION_SECONDS)),
            max_age=_SESSION_SECONDS,
            httponly=True,
            secure=request.headers.get("origin", "").startswith("https:"),  # true behind a TLS proxy too
        )
        return response

    def _session(self, expiry: str) -> str:
        """Signed with the token, so a new token signs everyone out, and the server keeps nothing."""
        return f"{expiry}.{self._signature(f'session until {expiry}')}"

    def _cookie_name(self) -> str:
        """Browsers share cookies between the ports of a host, so two libraries need two names."""
        return f"abstracts-{self._signature('cookie name')[:8]}"

    def _signature(self, text: str) -> str:
        return hmac.new(self.token.encode(), text.encode(), "sha256").hexdigest()


def _login_page(message: str) -> Response:
    page = _LOGIN_PAGE.format(message=message, action=LOGIN_PATH)
    return HTMLResponse(page, 401, {"WWW-Authenticate": "Bearer", "Cache-Control": "no-store"})
