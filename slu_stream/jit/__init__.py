"""Everything that touches numba's internals: decorators, the cache, and the primitives that kernels use.

A kernel is a function that numba compiles. Kernels check no bounds, so every array that comes from a model
file passes the checks of `arrays` before a kernel sees it.
"""
