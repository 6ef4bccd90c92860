"""scenes.py SCENE...: spends a fixed amount of CPU on each of the known paths that it is given."""

import asyncio
import ctypes
import gc
import multiprocessing
import os
import sys
import threading
import time
import zlib

SECONDS = 0.08


def spin(seconds=SECONDS):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        x = 1
        for i in range(3000):
            x = (x * 31 + i) % 1000003  # hot line


class Order:
    def __init__(self):
        spin()

    @property
    def total(self):
        spin()

    def __add__(self, other):
        def nested():
            spin()

        nested()


def methods():
    order = Order()
    order.total
    order + order


class Cheap:
    def __init__(self, seconds):
        spin(seconds)


def constructing():
    # From 3.13 on, a call that has become hot goes through a frame of the interpreter's own.
    for seconds in [0] * 100 + [SECONDS]:
        Cheap(seconds)


def key(item):
    spin()


def callback():
    sorted([1], key=key)


def inner_generator():
    yield spin()


def outer_generator():
    yield from inner_generator()


def generators():
    for _ in outer_generator():
        pass


async def leaf_coroutine():
    await asyncio.sleep(0)
    spin()


async def task():
    await leaf_coroutine()


def coroutines():
    asyncio.run(task())


def descend(depth):
    return descend(depth - 1) if depth > 1 else spin()


def descend_through_c(depth):
    return list(map(descend_through_c, [depth - 1])) if depth > 1 else spin()


def recursion():
    sys.setrecursionlimit(5000)
    descend(1000)
    descend_through_c(100)


def with_the_lock():
    spin()


def without_the_lock():
    data = os.urandom(200_000)
    while time.thread_time() < SECONDS:
        zlib.compress(data)


def threads():
    workers = [threading.Thread(target=work) for work in (with_the_lock, without_the_lock)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def called_back():
    spin()


def foreign():
    ctypes.CDLL("./calls_back.so").run_thread(ctypes.CFUNCTYPE(None)(called_back))


def in_child():
    spin()


def forks():
    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join()


def größe():
    计算()


def 计算():
    exec(compile("def 𠀀(): spin()\n𠀀()", "süß/😀.py", "exec"), {"spin": spin})


def reuse():
    for letter in "abcd":
        scope = {"spin": spin}
        exec(f"def made_{letter}(): spin({SECONDS / 2})", scope)
        scope.pop(f"made_{letter}")()


def far_lines():
    # A line table with long steps in both directions, and a stretch too long for one entry.
    source = "def far():\n for _ in (spin() for _ in 'x'):" + "\n" * 400
    source += "  x = [" + "spin, " * 300 + "]\n  spin()\n"
    scope = {"spin": spin}
    exec(compile(source, "far.py", "exec"), scope)
    scope["far"]()


def collecting():
    lists = [[] for _ in range(20_000)]
    end = time.thread_time() + SECONDS
    while lists and time.thread_time() < end:
        gc.collect()


def serve():
    threading.Thread(target=lambda: spin(600), daemon=True).start()
    print("ready", flush=True)
    sys.stdin.read()


def replaced():
    os.execv(sys.executable, [sys.executable, __file__, "after_exec"])


def after_exec():
    spin()


for scene in sys.argv[1:]:
    globals()[scene]()
