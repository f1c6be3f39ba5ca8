"""An address that comes with no page around it: a known pair's, or one in schema.org data."""

from collections.abc import Sequence

from pipelines.locales import LANGUAGES, locale_for
from pipelines.locales.address import Address, AddressKeys, Area
from pipelines.text import fold, key, tidy

_LEAST_SHARE_READ = 0.6


def parse_address(text: str, near: Sequence[Area] = ()) -> Address:
    """Offsets are those of `tidy(text)`. Text that no locale reads is keyed by its letters and digits."""
    folded = fold(tidy(text))
    for language in LANGUAGES:
        locale = locale_for(language)
        address = locale.addresses.read_address(folded, near) if locale else None
        # A locale may read only the first words of a foreign address, which would equate it with others.
        if address and (address.region or address.end - address.start >= _LEAST_SHARE_READ * len(folded)):
            return address
    letters = key(folded)
    return Address(0, len(folded), AddressKeys(letters, letters, ""), normalized=letters)
