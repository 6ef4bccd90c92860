"""Threads in each kind of frame. It prints its pid when all are in place, and is then held still."""

import os
import threading
import time

arrived = threading.Semaphore(0)


def rest():
    arrived.release()
    time.sleep(3600)


def spin():
    arrived.release()
    while True:
        pass


class Order:
    def __init__(self):
        größe(2)


def größe(depth):
    return größe(depth - 1) if depth else 合計()


def 合計():
    rest()


def through_c(depth=3):
    return sorted([depth - 1], key=through_c) if depth else spin()


def numbers():
    yield rest()


def generating():
    return sum(numbers())


for work in (Order, through_c, generating):
    threading.Thread(target=work, daemon=True).start()
    arrived.acquire()
print(os.getpid(), flush=True)
time.sleep(3600)
