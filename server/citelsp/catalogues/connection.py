"""Asking a service, politely. Every way of failing becomes an `Unavailable` with one line."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

from citelsp.errors import CitelspError
from citelsp.offline import is_offline

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

_ATTEMPTS = 3
_BUSY = frozenset({429, 502, 503, 504})
_LONGEST_WAIT = 30  # seconds; a service that asks for more is left alone
_FAILURES_IN_A_ROW = 3  # after these, a long run stops asking
# What the code that takes an answer apart raises if it is not what the service documents. XML's is a SyntaxError.
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError)


class Unavailable(CitelspError):
    """The service could not be asked, which says nothing about the work."""


@dataclass(eq=False)
class Pace:
    """A rate limit, which all the threads of a process share."""

    seconds: float
    next_at: float = 0.0

    def hold(self, seconds: float) -> None:
        self.next_at = max(self.next_at, time.monotonic() + seconds)


class Service(NamedTuple):
    name: str
    variable: str  # the one in the environment that moves it
    home: str
    pace: Pace
    is_local: bool = False  # so that no proxy stands between
    patience: float = 20  # seconds of silence; a whole answer may take three times as long
    megabytes: int = 30

    @property
    def address(self) -> str:
        parts = urlsplit(os.environ.get(self.variable) or self.home)
        if parts.scheme not in ("http", "https") or not parts.netloc:
            raise ValueError(self.variable)
        return f"{parts.scheme}://{parts.netloc}"


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Connection:
    """For one command, on one thread. Another thread may `cancel` it."""

    def __init__(self) -> None:
        self._clients: dict[bool, httpx2.Client] = {}
        self._cancelled = threading.Event()
        self._failures: Counter[str] = Counter()
        self._given_up: dict[str, Unavailable] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._clients.values():
            client.close()

    def cancel(self) -> None:
        self._cancelled.set()

    def get(
        self,
        service: Service,
        path: str,
        read: Callable[[Answer], T],
        query: Mapping[str, str | int] | None = None,
        accept: str = "application/json",
        statuses: tuple[int, ...] = (200,),
    ) -> T:
        """`read` is given an answer with one of the `statuses`, and need not check its shape."""
        if is_offline():
            raise Unavailable("CITELSP_OFFLINE is set, so nothing is looked up.")
        if service.name in self._given_up:
            raise self._given_up[service.name]
        try:
            answer = self._patiently(service, path, query, accept)
            if answer.status not in statuses:
                raise Unavailable(f"{service.name} answered with error {answer.status}; try again later.")
            try:
                found = read(answer)
            except _MISSHAPEN:
                is_page = answer.body.lstrip()[:15].lower().startswith((b"<!doctype html", b"<html"))
                what = "a web page in place of data" if is_page else "an answer that is cut off or cannot be read"
                raise Unavailable(f"{service.name} sent {what}; try again later.") from None
        except Unavailable as error:
            self._failures[service.name] += 1
            if self._failures[service.name] >= _FAILURES_IN_A_ROW:
                self._given_up[service.name] = error
            raise
        self._failures[service.name] = 0
        return found

    def _patiently(self, service: Service, path: str, query: Mapping[str, str | int] | None, accept: str) -> Answer:
        pace = service.pace
        for attempt in range(_ATTEMPTS):
            if (wait := pace.next_at - time.monotonic()) > _LONGEST_WAIT:
                break
            self._pause(wait)
            pace.hold(pace.seconds)
            answer = self._once(service, path, query, accept)
            pace.hold(max(pace.seconds, _interval(answer.headers)))
            if answer.status not in _BUSY:
                return answer
            pace.hold(_retry_after(answer.headers) or 1 + attempt)
        else:
            if answer.status != 429:
                return answer
        when = f"in {wait / 60:.0f} min" if wait > _LONGEST_WAIT else "later"
        self._given_up[service.name] = Unavailable(f"{service.name} has had too many requests; try again {when}.")
        raise self._given_up[service.name]

    def _once(self, service: Service, path: str, query: Mapping[str, str | int] | None, accept: str) -> Answer:
        import httpx2

        deadline, body = time.monotonic() + 3 * service.patience, bytearray()
        try:
            url, headers = service.address + path, {"Accept": accept}
            client = self._client(service.is_local)
            with client.stream("GET", url, params=query, headers=headers, timeout=service.patience) as response:
                for chunk in response.iter_bytes():
                    self._pause(0)
                    body += chunk
                    if len(body) > service.megabytes << 20:
                        raise Unavailable(f"{service.name} sent more than the limit of {service.megabytes} MB.")
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("")
                return Answer(response.status_code, response.headers, bytes(body))
        except httpx2.TimeoutException:
            fault = "did not answer in time; try again later"
        except httpx2.ProxyError as error:
            fault = f"cannot be reached: the proxy refused ({error})"
        except httpx2.ConnectError as error:
            hint = "is it running?" if service.is_local else "check the network and the proxy"
            fault = f"cannot be reached ({str(error).split('] ')[-1]}): {hint}"
        except httpx2.TooManyRedirects:
            raise Unavailable(f"{service.name} redirects without end; try again later.") from None
        except httpx2.HTTPError:
            raise Unavailable(f"{service.name} sent an answer that is cut off; try again later.") from None
        except (httpx2.InvalidURL, ValueError, ImportError, OSError) as error:
            fault = f"cannot be asked: check {service.variable}, the proxy and the certificates ({error})"
        self._given_up[service.name] = Unavailable(f"{service.name} {fault.rstrip('.')}{'.' * (fault[-1] != '?')}")
        raise self._given_up[service.name]

    def _client(self, is_local: bool) -> "httpx2.Client":
        import httpx2

        if is_local not in self._clients:
            headers = {"User-Agent": f"citelsp/{version('citelsp')} (a citation checker)"}
            remote = not is_local
            self._clients[is_local] = httpx2.Client(headers=headers, follow_redirects=remote, trust_env=remote)
        return self._clients[is_local]

    def _pause(self, seconds: float) -> None:
        if self._cancelled.wait(max(0, seconds)):
            raise CitelspError("The lookup was cancelled.")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """It is a number of seconds, or a date."""
    value = headers.get("retry-after", "").strip()
    if value.isdecimal():
        return float(value[:9])
    date = parsedate_tz(value)
    return mktime_tz(date) - time.time() if date and date[0] < 10_000 else None


def _interval(headers: Mapping[str, str]) -> float:
    """The seconds between requests that Crossref asks for."""
    try:
        seconds = int(headers["x-rate-limit-interval"].removesuffix("s")) / int(headers["x-rate-limit-limit"])
    except (KeyError, ValueError, ArithmeticError):
        return 0
    return min(seconds, _LONGEST_WAIT)
