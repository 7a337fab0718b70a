from ..schema import Kind

KINDS: tuple[Kind, ...] = ()
