"""`plimsoll certs`, and certificates that come from files."""

import ssl
import subprocess
import time

import pytest

from tests.harness import objects as k
from tests.harness.process import plimsoll, refusal, wait_for

EXPIRY = "plimsoll_certificate_expiry_timestamp_seconds"


def issue(folder, *args):
    result = plimsoll("certs", "--out", folder, *args)
    assert result.returncode == 0, result.stderr
    return result.stdout


def days_left(service, certificate):
    return round((service.metric(EXPIRY, certificate=certificate) - time.time()) / 86400)


def test_certs_makes_one_authority_and_never_replaces_it(tmp_path):
    assert "a new authority" in issue(tmp_path, "--host=plimsoll.example", "--host=10.0.0.1")
    authority = (tmp_path / "ca.key").read_text()
    assert "a new authority" not in issue(tmp_path, "--name=client")
    verify = ["openssl", "verify", "-x509_strict", "-CAfile", tmp_path / "ca.crt"]
    subprocess.run([*verify, "-verify_ip=10.0.0.1", "-purpose=sslserver", tmp_path / "tls.crt"], check=True)
    subprocess.run([*verify, "-purpose=sslclient", tmp_path / "client.crt"], check=True)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("*.key")} == {0o600}
    assert "--force" in refusal("certs", "--out", tmp_path)
    assert "needs the name of a folder" in refusal("certs", "--out", "")
    issue(tmp_path, "--force")
    assert (tmp_path / "ca.key").read_text() == authority


@pytest.mark.parametrize("flag", ["--days=0", "--days=nan", "--host=a,DNS:b", "--name=ca", "--name=../tls"])
def test_certs_refuses_bad_input_and_writes_nothing(tmp_path, flag):
    assert refusal("certs", "--out", tmp_path / "new", flag).startswith("plimsoll: ")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--tls-key=a"], "go together"),
        (["--tls-cert=/dev/null", "--tls-key=/dev/null"], "not a PEM certificate"),
        (["--tls-secret=a/b"], "needs a live cluster"),
        (["--validating-webhook=a"], "need --tls-secret"),
        (["--client-ca=missing"], "missing: No such file"),
    ],
)
def test_serve_refuses_bad_tls_flags(flags, message):
    assert message in refusal("serve", "--example", "--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", *flags)


def test_b3_files_reload_live_and_the_last_good_pair_stays(serve, tmp_path):
    issue(tmp_path, "--days=10")
    service = serve("--example", "--tls-ca", tmp_path / "ca.crt")
    service.tls = ssl.create_default_context(cafile=tmp_path / "ca.crt")
    kept = service.connect()
    kept.connect()
    assert (days_left(service, "serving"), days_left(service, "ca")) == (10, 100)

    issue(tmp_path, "--days=20", "--name=next")
    (tmp_path / "next.crt").replace(service.certificate)
    (line,) = wait_for(lambda: service.log_lines("certificate trouble; the last good pair stays"), "the report")
    assert "key does not belong" in line["error"]
    assert (service.metric("plimsoll_certificate_healthy"), days_left(service, "serving")) == (0, 10)
    assert service.review(k.pod("fits"))

    (tmp_path / "next.key").replace(service.key)
    wait_for(lambda: service.metric("plimsoll_certificate_healthy") == 1, "the new pair")
    assert ssl.get_server_certificate(("127.0.0.1", service.port)) == service.certificate.read_text()
    assert days_left(service, "serving") == 20
    kept.request("GET", "/")
    assert kept.getresponse().status == 404


def test_its_own_certificate_needs_tls_1_2(serve):
    service = serve("--example", own_certificate=True)
    assert (days_left(service, "serving"), days_left(service, "ca")) == (365, 3650)

    def shake(version):
        command = ["openssl", "s_client", f"-connect=127.0.0.1:{service.port}", version, "-cipher=ALL@SECLEVEL=0"]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    assert "alert protocol version" in shake("-tls1_1").stderr
    assert shake("-tls1_2").returncode == 0


def test_an_audit_line_stays_one_short_line_whatever_the_name(serve):
    service = serve("--example")
    assert not service.review(k.pod('a"\n' + "é" * 100_000, memory="900Ti"))["allowed"]
    line = wait_for(lambda: service.log_lines("finding"), "the line")[0]
    assert line["name"] == 'a"\n' + "é" * 254
