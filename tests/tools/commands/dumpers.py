"""Writes one problem of awkward texts as each YAML library does by default, and as JSON."""
import json
import random
import sys
from pathlib import Path

import ruamel.yaml
import yaml

PIECES = [*"ab1 \n\t\r#,:-?'\"\\()[]{}&*!|>%@`~é😀\xa0\x1b", "true", "null", "1,200", " #4", "007"]

folder = Path(sys.argv[1])
draw = random.Random(1)
texts = ["".join(draw.choices(PIECES, k=draw.randrange(5))) for _ in range(300)]
texts += ["word " * 40, "\n", "a\n\n", "555 1234"]
shared = ["555 1234", "12 34"]
examples = [{"inputs": [n, text, shared], "output": n} for n, text in enumerate(texts)]
problem = {"examples": examples}

(folder / "plain.json").write_text(json.dumps(problem))
(folder / "pyyaml.yaml").write_text(yaml.dump(problem))
ruamel.yaml.YAML().dump(problem, folder / "ruamel.yaml")
for example in examples:
    example["inputs"] = tuple(example["inputs"])
(folder / "tuples.yaml").write_text(yaml.dump(problem))
