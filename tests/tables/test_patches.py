from hypothesis import given
from hypothesis import strategies as st

from app.tables.patches import diff
from tests.client import merge

keys = st.sampled_from("abc")
leaves = st.integers(2, 4) | st.lists(st.none() | st.integers(2, 3), max_size=2)
views = st.dictionaries(
    keys, st.recursive(leaves, lambda inner: st.dictionaries(keys, inner), max_leaves=4)
)


@given(views, views)
def test_a_patch_turns_one_view_into_the_other(old, new):
    assert merge(old, diff(old, new)) == new


@given(views)
def test_an_unchanged_view_has_an_empty_patch(view):
    assert diff(view, view) == {}
