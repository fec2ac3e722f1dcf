"""Boxes, which pass many arrays to a kernel at the cost of one pointer."""

from typing import TYPE_CHECKING, Any, cast

import numba
from numba.core import cgutils
from numba.experimental import structref

from slu_stream.jit.decorators import jit_kernel


@structref.register
class BoxType(numba.types.StructRef):  # type: ignore[misc]
    pass


class Box[Content]:
    """A reference to a named tuple of arrays that stays in numba's representation.

    Only kernels can read `content`; Python calls `box_content` and `unbox_content`.
    """

    if TYPE_CHECKING:
        content: Content
    else:
        __slots__ = ("_memory", "_numba_type_")

    def __init__(self, content: Content) -> None:
        """Kernels pass the content. `_to_python` passes the pair (meminfo, numba type) instead."""
        self._memory, self._numba_type_ = cast(tuple[Any, Any], content)


structref.define_constructor(Box, BoxType, ["content"])


@numba.extending.box(BoxType)  # type: ignore[untyped-decorator]
def _to_python(box_type: Any, value: Any, c: Any) -> Any:
    """Generate the code that wraps a native box in a `Box` object."""
    reference = cgutils.create_struct_proxy(box_type)(c.context, c.builder, value)
    memory = c.pyapi.nrt_meminfo_as_pyobject(reference.meminfo)
    constructor, type_object = (
        c.pyapi.unserialize(c.pyapi.serialize_object(constant)) for constant in (Box, box_type)
    )
    pair = c.pyapi.tuple_pack([memory, type_object])
    boxed = c.pyapi.call_function_objargs(constructor, [pair])
    for temporary in (memory, constructor, type_object, pair):
        c.pyapi.decref(temporary)
    return boxed


@numba.extending.unbox(BoxType)  # type: ignore[untyped-decorator]
def _from_python(box_type: Any, boxed: Any, c: Any) -> Any:
    """Generate the code that unwraps a `Box`. It reads `_memory` by its offset, as the first slot, where
    numba's own proxy would look it up by name.
    """
    slot = cgutils.pointer_add(c.builder, boxed, object.__basicsize__, c.pyapi.pyobjptr)
    reference = cgutils.create_struct_proxy(box_type)(c.context, c.builder)
    reference.meminfo = c.pyapi.nrt_meminfo_from_pyobject(c.builder.load(slot))
    return numba.extending.NativeValue(reference._getvalue())


@jit_kernel
def box_content[Content](content: Content) -> Box[Content]:
    """Box `content`. Never pass a type of training: loading this kernel's cache imports every boxed type."""
    return Box(content)


@jit_kernel
def unbox_content[Content](boxed: Box[Content]) -> Content:
    return boxed.content
