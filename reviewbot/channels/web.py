"""One POST with a deadline and a cap on its reply, which `Host.stop` can abandon."""

import re
import threading
import time
from concurrent.futures import Future, wait
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from reviewbot.channels.faults import FailureError
from reviewbot.channels.host import TICK, Host
from reviewbot.channels.process import MAX_OUTPUT_BYTES

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Response(NamedTuple):
    status: int
    text: str
    retry_after: float  # 0 if the server names no time


def post(host: Host, url: str, body: dict[str, Any], headers: dict[str, str], seconds: float) -> Response:
    deadline = time.monotonic() + seconds
    result: Future[Response] = Future()

    def work() -> None:
        try:
            result.set_result(_exchange(url, body, headers, deadline))
        except Exception as error:  # noqa: BLE001  (raised again on the waiting thread)
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while not wait([result], TICK).done:
        host.raise_if_stopped()
        if time.monotonic() > deadline:
            raise FailureError("timeout")
    return result.result()


def _exchange(url: str, body: dict[str, Any], headers: dict[str, str], deadline: float) -> Response:
    import requests  # slow to import, and most debates use no endpoint

    def authorise(request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Given as `auth`, so that requests does not look in ~/.netrc."""
        request.headers.update(headers)
        return request

    data, shown = bytearray(), url.partition("?")[0]  # a query may hold a key
    try:
        with requests.Session() as session:
            session.trust_env = urlsplit(url).hostname not in _LOOPBACK  # a local server is never asked via a proxy
            seconds = max(deadline - time.monotonic(), TICK)
            # A redirect would send the material somewhere that nobody approved.
            response = session.post(url, json=body, auth=authorise, timeout=seconds, stream=True, allow_redirects=False)
            for chunk in response.iter_content(65_536):
                data += chunk
                if len(data) > MAX_OUTPUT_BYTES:
                    raise FailureError("crashed", f"It sent more than {MAX_OUTPUT_BYTES:,} bytes.")
                if time.monotonic() > deadline:
                    raise FailureError("timeout")
    except requests.Timeout:
        raise FailureError("timeout") from None
    except requests.exceptions.SSLError:
        raise FailureError("crashed", f"No trusted TLS connection could be made to {shown}") from None
    except ValueError:
        raise FailureError("crashed", "Its address or its key is not valid.") from None
    except OSError:
        raise FailureError("server", f"The connection to {shown} was refused or broke.") from None
    seconds_to_wait = _retry_after(response.headers.get("Retry-After", ""))
    return Response(response.status_code, data.decode(errors="replace"), seconds_to_wait)


def _retry_after(header: str) -> float:
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:  # urllib3 follows the standard, which has no fractions of a second
        return max(float(header) if re.fullmatch(r"\d+\.\d+", header) else Retry().parse_retry_after(header), TICK)
    except (InvalidHeader, ValueError, OverflowError):
        return 0
