import interpreter


def test_every_public_name_exists():
    assert [name for name in interpreter.__all__ if not hasattr(interpreter, name)] == []
