"""The running service refuses what is too large or malformed, says why, and stays small."""

import gzip
import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.harness import objects as k
from tests.harness.service import Service, review_of

MIB = 1 << 20
SANITIZED = os.environ.get("PLIMSOLL_SANITIZED")
POD = k.pod("p", cpu=1)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    running = Service(tmp_path_factory.mktemp("limits"), "--example", "--threads=4")
    yield running
    assert running.stop() == 0, running.log()[-4000:]


def connect(service):
    plain = socket.create_connection(("127.0.0.1", service.port), 30)
    return service.tls.wrap_socket(plain, server_hostname="127.0.0.1")


def post(body, fields=b""):
    return b"POST /validate HTTP/1.1\r\n%sContent-Length: %d\r\n\r\n%s" % (fields, len(body), body)


def status_of(service, request):
    with connect(service) as connection:
        connection.sendall(request)
        return int(connection.recv(4096).split()[1])


def refused_requests():
    chunks = (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 129
    return [
        (413, post(b" " * (8 * MIB + 1))),
        (413, b"POST /validate HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks),
        (415, post(gzip.compress(b" " * 16 * MIB), b"Content-Encoding: gzip\r\n")),
        (431, post(b"{}", b"Padding: %s\r\n" % (b"x" * 5000) * 50)),
        (400, post(b"[" * 8 * MIB)),
        (400, post(b"[" + b"0," * 3 * MIB + b"0]")),
        (400, post(b"[" + b"1234567," * 990_000 + b"0]")),  # The costliest body that is parsed.
    ]


def test_memory_stays_low_under_a_stream_of_refused_requests(service):
    requests = refused_requests()
    for status, request in requests:
        assert status_of(service, request) == status

    def send(case):
        try:
            assert status_of(service, case[1]) in (case[0], 503)
        except OSError:
            # The rest of a refused body is read for two seconds, which a sanitizer can make too short.
            if not SANITIZED:
                raise

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(send, requests * 6 + requests[-1:] * 24))
    assert service.review(POD)["allowed"]
    if not SANITIZED:
        assert service.memory_mib() < 100


def test_stalled_handshakes_and_requests_do_not_starve_others(service):
    with ExitStack() as stack:
        for _ in range(900):
            stack.enter_context(socket.create_connection(("127.0.0.1", service.port))).sendall(b"\x16\x03\x01")
        for _ in range(50):
            stack.enter_context(connect(service)).sendall(post(b"{}")[:-1])
        assert service.review(POD)["allowed"]


def test_a_body_of_the_largest_size_is_answered(service):
    body = json.dumps(review_of(POD)).encode()
    assert service.post("/validate", body.ljust(8 * MIB))["response"]["allowed"]


def test_pipelined_reviews_are_answered_in_order(service):
    uids = [f"uid-{number}" for number in range(200)]
    reviews = [json.dumps(review_of(POD, uid=uid)).encode() for uid in uids]
    with connect(service) as connection:
        connection.sendall(b"".join(map(post, reviews[:-1])) + post(reviews[-1], b"Connection: close\r\n"))
        replies = connection.makefile("rb").read().split(b"HTTP/1.1 200 OK")[1:]
    assert [json.loads(reply.partition(b"\r\n\r\n")[2])["response"]["uid"] for reply in replies] == uids


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/validate", b"", "not valid JSON"),
        ("/validate", b'{"apiVersion": "admission.k8s.io/v1"', "not valid JSON"),
        ("/validate", b'{"a": "\xff"}', "UTF-8"),
        ("/validate", b"[" * 300 + b"]" * 300, "deeper than 256"),
        ("/validate", [], "expected a map"),
        ("/validate", POD, "expected an AdmissionReview"),
        ("/mutate", {**review_of(POD), "request": None}, '"request" is missing'),
        ("/mutate", review_of(POD, uid=None), 'request: "uid" is missing'),
        ("/validate", review_of(POD, object=None), 'request: "object" is missing'),
        ("/validate", review_of(k.pod("p", memory="4GB")), "request.object.spec.containers[0].resources.limits.memory"),
        ("/filter", {"NodeNames": []}, '"Pod" is missing'),
        ("/filter", {"Pod": POD}, '"NodeNames" or "Nodes" is missing'),
        ("/prioritize", {"Pod": POD, "NodeNames": "a"}, "NodeNames: expected a list"),
        ("/prioritize", {"Pod": POD, "Nodes": {"items": [{}]}}, 'Nodes.items[0]: "metadata" is missing'),
        ("/preempt", {"Pod": POD, "NodeNameToMetaVictims": []}, "NodeNameToMetaVictims: expected a map"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_request_gets_400_and_its_cause(service, path, body, cause):
    status, text = service.request(path, body)
    assert status == 400 and cause in text, text


def test_wrong_routes_and_methods_are_named(service):
    assert service.request("/validate", b"", "GET") == (405, "use POST\n")
    status, text = service.request("/validating", b"")
    assert status == 404 and "/validate" in text
