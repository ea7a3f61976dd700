"""Every method's name, citation, options and pseudocode: for controls, flags and docs."""

from mbcore.errors import unknown
from mbcore.methods.registry import boosted, dual_correction, filters, mici, posterior, rivals
from mbcore.methods.registry.common import COMMON
from mbcore.methods.registry.spec import Listing, Method, Option

__all__ = ["COMMON", "METHODS", "Listing", "Method", "Option", "find"]

METHODS: dict[str, Method] = {
    method.name: method
    for family in (dual_correction, boosted, mici, posterior, rivals, filters)
    for method in family.METHODS
}


def find(name: str) -> Method:
    """Look up a method in any letter case, or raise an error that suggests a spelling."""
    try:
        return METHODS[str(name).lower().replace("_", "-")]
    except KeyError:
        raise unknown("method", name, METHODS) from None
