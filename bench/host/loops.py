"""The loops of loops.br, for CPython. They run in functions, where its variables are fastest."""
import sys
from math import sqrt


def fill():
    count = 2000000
    seed = 1
    values = [0.0] * count
    for i in range(count):
        seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF
        values[i] = (seed >> 8) / 16777216.0
    return values[count - 1]


def matrix():
    size = 160
    a = [[float(i + j) for j in range(size)] for i in range(size)]
    b = [[float(i - j) for j in range(size)] for i in range(size)]
    c = [[0.0] * size for _ in range(size)]
    for i in range(size):
        for j in range(size):
            total = 0.0
            for k in range(size):
                total += a[i][k] * b[k][j]
            c[i][j] = total
    return c[size - 1][1]


def compare():
    count = 2000000
    wrong = 0
    for i in range(count):
        root = sqrt(i)
        if abs(root * root - i) > 1e-10:
            wrong += 1
    return wrong


def sort():
    count = 4000
    values = [i * 7919 % 10007 for i in range(count)]
    for i in range(1, count):
        held = values[i]
        j = i
        while j > 0 and values[j - 1] > held:
            values[j] = values[j - 1]
            j -= 1
        values[j] = held
    return values[count // 2]


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def calls():
    return fibonacci(32)


for loop in (fill, matrix, compare, sort, calls):
    if len(sys.argv) < 2 or sys.argv[1] == loop.__name__:
        print(f"{loop.__name__} {loop():.9g}")
