"""Runs a program at a terminal, and types each answer once its cue has appeared.

Usage: dialogue.py '[["cue", "answer"], ...]' PROGRAM [ARGUMENT...]
"""

import json
import os
import pty
import select
import sys

CONTROL_C = "\x03"


def main():
    child, terminal = pty.fork()
    if child == 0:
        os.execve(sys.argv[2], sys.argv[2:], {**os.environ, "TERM": "xterm"})
    unread, last_answer = b"", ""
    for cue, answer in json.loads(sys.argv[1]):
        for _ in range(300):
            if cue.encode() in unread:
                break
            if select.select([terminal], [], [], 0.1)[0]:
                unread += os.read(terminal, 65536)
            elif last_answer == CONTROL_C:
                # As a person would, if it came too early to stop anything.
                os.write(terminal, CONTROL_C.encode())
        else:
            os.kill(child, 9)
            sys.exit(f"expected {cue!r}, and saw {unread!r}")
        unread = unread.split(cue.encode(), 1)[1]
        os.write(terminal, answer.encode())
        last_answer = answer
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


main()
