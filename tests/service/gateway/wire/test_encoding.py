from hypothesis import given
from hypothesis import strategies as st

from pii.service.gateway.wire.encoding import Repeated, encode, encode_request

TEXT = st.text(st.characters(), max_size=5)


def containers(inner):
    objects = st.dictionaries(TEXT, inner, max_size=3)
    return st.lists(inner, max_size=3) | objects | objects.map(Repeated)


@given(st.recursive(st.none() | st.booleans() | st.integers() | TEXT, containers, max_leaves=12))
def test_a_request_has_the_same_bytes_however_much_of_it_was_written_before(value):
    assert encode_request(value) == encode_request(value) == encode(value)
