"""Lets a test's program use CUDA's driver, the real one or the stand-in."""

import ctypes
import hashlib
import struct
from ctypes import byref, c_size_t, c_uint64, c_void_p
from pathlib import Path

cuda = ctypes.CDLL("libcuda.so.1", ctypes.RTLD_GLOBAL)
context, module = c_void_p(), c_void_p()


def call(name, *arguments):
    words = [c_uint64(a) if isinstance(a, int) else a for a in arguments]
    status = getattr(cuda, name)(*words)
    assert status == 0, f"{name} gave {status}"


def result(name, *arguments):
    """For a call whose first argument receives a word."""
    word = c_uint64()
    call(name, byref(word), *arguments)
    return word.value


def start(cubin="app.cubin"):
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", byref(context), 0)
    call("cuCtxSetCurrent", context)
    call("cuModuleLoadData", byref(module), Path(cubin).read_bytes())


def write(address, code, values):
    data = struct.pack(f"{len(values)}{code}", *values)
    call("cuMemcpyHtoD_v2", address, data, len(data))
    return address


def read(address, code, count):
    call("cuCtxSynchronize")
    data = ctypes.create_string_buffer(count * struct.calcsize(code))
    call("cuMemcpyDtoH_v2", data, address, len(data))
    return struct.unpack(f"{count}{code}", data)


def array(code, values):
    values = list(values)
    size = len(values) * struct.calcsize(code)
    return write(result("cuMemAlloc_v2", size), code, values)


def mapped(pieces, size=2 << 20):
    """One range of several mappings, as PyTorch's expandable segments are."""
    address = result("cuMemAddressReserve", pieces * size, 0, 0, 0)
    for piece in range(pieces):
        handle = result("cuMemCreate", size, struct.pack("4i16x", 1, 0, 1, 0), 0)
        call("cuMemMap", address + piece * size, size, 0, handle, 0)
    call("cuMemSetAccess", address, pieces * size, struct.pack("3i", 1, 0, 3), 1)
    return address


def variable(name):
    return result("cuModuleGetGlobal_v2", byref(c_size_t()), module, name.encode())


def launch(symbol, grid, block, *arguments, shared=0, stream=0):
    """An argument is a number, or the bytes of a struct."""
    data = [
        ctypes.create_string_buffer(a if isinstance(a, bytes) else struct.pack("q", a))
        for a in arguments
    ]
    pointers = (c_void_p * len(data))(*map(ctypes.addressof, data))
    kernel = result("cuModuleGetFunction", module, symbol.encode())
    call("cuLaunchKernel", kernel, grid, 1, 1, block, 1, 1, shared, stream, pointers, 0)


def captured(work):
    """The executable graph of what `work(stream)` launches."""
    stream, graph = result("cuStreamCreate", 1), c_void_p()
    call("cuStreamBeginCapture_v2", stream, 0)
    work(stream)
    call("cuStreamEndCapture", stream, byref(graph))
    return result("cuGraphInstantiateWithFlags", graph, 0)


def show(address, count):
    """Prints a hash of that many words."""
    print(hashlib.sha256(repr(read(address, "I", count)).encode()).hexdigest())
