"""On PYTHONPATH, this blocks and logs every use of the network in a Python process and in all that it starts."""

import os
import socket
import sys

_LOOK_UPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"}
_SENDING = {"socket.connect", "socket.sendto", "socket.sendmsg"}


def _log(line):
    with open(os.environ["NETWORK_LOG"], "a", encoding="utf-8") as log:  # noqa: PTH123
        print(line, file=log)


def _watch(event, arguments):
    if event in _LOOK_UPS or (event in _SENDING and arguments[0].family != getattr(socket, "AF_UNIX", None)):
        _log(f"attempt {event} {arguments}")
        raise OSError("the network is blocked")


sys.addaudithook(_watch)
_log(f"watching {os.getpid()}")
