"""A TCP relay. It stands in for kube-proxy in front of replicas, and for a network that fails."""

import contextlib
import fcntl
import itertools
import socket
import struct
import threading

SIOCGIFADDR = 0x8915


def own_address():
    """An IPv4 address of this machine that is not loopback, or None."""
    with socket.socket() as probe:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):
                address = socket.inet_ntoa(fcntl.ioctl(probe, SIOCGIFADDR, struct.pack("256s", name.encode()))[20:24])
                if not address.startswith("127."):
                    return address
    return None


def hang_up(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


def join(one, other, may_flow=lambda: True):
    """Passes bytes both ways until either side hangs up."""

    def pump(reader, writer):
        with contextlib.suppress(OSError):
            writer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := reader.recv(1 << 16)) and may_flow():
                writer.sendall(data)
        hang_up(reader, writer)

    back = threading.Thread(target=pump, args=(other, one), daemon=True)
    back.start()
    pump(one, other)
    back.join()


class Relay:
    """Passes each connection to the next of `ports` on loopback. With `source`, it seems to come from that address."""

    def __init__(self, ports=(), address=("127.0.0.1", 0), source=None):
        self.ports = list(ports)
        self.source = (source, 0) if source else None
        self.flowing = threading.Event()  # Clear it, and bytes wait with no word to either side.
        self.flowing.set()
        self.open = set()
        self.listener = socket.create_server(address)
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def drop_connections(self):
        hang_up(*self.open.copy())

    def close(self):
        hang_up(self.listener)
        self.listener.close()
        self.flowing.set()
        self.drop_connections()

    def _accept(self):
        with contextlib.suppress(OSError):
            for turn in itertools.count():
                client, _ = self.listener.accept()
                ports = self.ports.copy()
                if ports:
                    threading.Thread(target=self._serve, args=(client, ports[turn % len(ports)]), daemon=True).start()
                else:
                    client.close()

    def _serve(self, client, port):
        self.open.add(client)
        with client, contextlib.suppress(OSError):
            with socket.create_connection(("127.0.0.1", port), source_address=self.source) as server:
                join(client, server, self.flowing.wait)
        self.open.discard(client)
