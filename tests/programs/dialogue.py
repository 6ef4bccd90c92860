"""Runs a program at a terminal, and types each answer once its cue has appeared.

Usage: dialogue.py '[["cue", "answer"], ...]' PROGRAM [ARGUMENT...]
"""

import json
import os
import pty
import select
import signal
import sys
import termios
import time

CONTROL_C = "\x03"
LOCAL_MODES = 3


def main():
    child, terminal = pty.fork()
    if child == 0:
        os.execve(sys.argv[2], sys.argv[2:], {**os.environ, "TERM": "xterm"})
    unread, last_answer = b"", ""

    def give_up(*_):
        os.kill(child, signal.SIGKILL)
        sys.exit(f"after {last_answer!r} came only {unread!r}")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(50)
    for cue, answer in json.loads(sys.argv[1]):
        while cue.encode() not in unread:
            if select.select([terminal], [], [], 2)[0]:
                unread += os.read(terminal, 65536)
            elif last_answer == CONTROL_C:
                # As a person would, if it came too early to stop anything.
                os.write(terminal, CONTROL_C.encode())
        unread = unread.split(cue.encode(), 1)[1]
        # A line editor shows its prompt a moment before it takes over the keys.
        needs_editor = answer not in ("", CONTROL_C)
        while needs_editor and termios.tcgetattr(terminal)[LOCAL_MODES] & termios.ICANON:
            time.sleep(0.005)
        os.write(terminal, answer.encode())
        last_answer = answer
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


main()
