"""Under a seed, the order in which a network creates its layers decides its weights, and must not decide its mark."""

import importlib.util
import os

import pytest
from small_assignments import Small, gets, right

pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("torch") and not os.environ.get("CI"), reason="needs PyTorch"
)


def exchanged(first, second):
    """Return the edits that exchange two pieces of the solution."""
    return (first, "<first>"), (second, first), ("<first>", second)


FIRST, LAST = "self.first = nn.Linear(3, 4)", "self.last = nn.Linear(4, 2)"
SECOND, THIRD = "self.second = nn.Linear(4, 4)", "self.third = nn.Linear(4, 4)"
MEAN, SPREAD = "self.mean = nn.Linear(3, 3)", "self.spread = nn.Linear(3, 3)"
TABLE, SCALE = "self.table = nn.Embedding(5, 3)", "self.scale = nn.Parameter(torch.randn(3))"
WIDE, NARROW = "self.wide = nn.Linear(3, 20)", "self.narrow = nn.Linear(20, 1)"
NETS = Small(
    "nets",
    rubric="""
    import torch

    work = Module("m.py")
    x = torch.tensor([[0.5, -1.25, 2.0], [3.0, 0.0, 1.0]])

    def seeded(name, source):
        return returns(Calls(work, name, [Code(f"import torch; _ = torch.manual_seed(3); {source}", x=x)]))

    rubric = Rubric(
        "Nets",
        Question("deep", 1, "", seeded("Deep", "net = Deep(); net(x); net.eval()(x)")),
        Question("heads", 1, "", seeded("Heads", "Heads()(x)")),
        Question("scaled", 1, "", seeded("Scaled", "Scaled()(torch.tensor([1, 4]))")),
        Question("weights", 1, "", seeded("Small", "dict(Small().named_parameters())")),
        Question("trained", 1, "", returns(Calls(work, "train", [(x, 3)]))),
        Question("long", 1, "", returns(Calls(work, "train", [(x, 150)], name="long"))),
        Question("size", 1, "", returns(Calls(work, "size", [()]))),
        Question("log", 1, "", returns(Calls(work, "logged", [(x,), (x,)]))),
    )""",
    solution={
        "m.py": f"""
        import torch
        from torch import nn

        class Deep(nn.Module):
            def __init__(self):
                super().__init__()
                {FIRST}
                {SECOND}
                {THIRD}
                {LAST}
                self.drop = nn.Dropout(0.3)

            def forward(self, x):
                x = self.second(self.drop(self.first(x).tanh())).tanh()
                return self.last(self.third(x).tanh())

        class Heads(nn.Module):
            def __init__(self):
                super().__init__()
                {MEAN}
                {SPREAD}

            def forward(self, x):
                mean = self.mean(x)
                spread = self.spread(x).exp()
                return mean + spread

        class Scaled(nn.Module):
            def __init__(self):
                super().__init__()
                {TABLE}
                {SCALE}

            def forward(self, x):
                return self.table(x) * self.scale

        class Small(nn.Module):
            def __init__(self):
                super().__init__()
                {WIDE}
                {NARROW}
                for layer in self.children():
                    nn.init.xavier_normal_(layer.weight)

            def forward(self, x):
                return self.narrow(self.wide(x).relu())

        def train(x, steps):
            torch.manual_seed(1)
            net = Small()
            optimiser = torch.optim.SGD(net.parameters(), lr=0.001)
            for _ in range(steps):
                optimiser.zero_grad()
                (net(x) - 1).square().mean().backward()
                optimiser.step()
            return net(x)

        def size():
            return sum(each.numel() for each in Small().parameters())

        rows = []

        def logged(x):
            rows.extend(Small()(x))
            with open("log.txt", "a") as log:
                log.write("called")
            return len(rows), open("log.txt").read()
        """
    },
    students={
        "last-first": right(*exchanged(FIRST, LAST)),
        "same-shapes": right(*exchanged(SECOND, THIRD), *exchanged(MEAN, SPREAD)),
        "own-names": right(*exchanged(SECOND, THIRD), ("self.second", "self.a"), ("self.third", "self.b")),
        "spare-layer": right((FIRST, f"self.spare = nn.Linear(2, 2); {FIRST}")),
        "trained": gets("long=review weights=review", *exchanged(WIDE, NARROW), says="in another order"),
        "traced": right(("Small()(x)", "torch.jit.trace(Small(), x)(x)")),
        "wrong-count": gets("long=review weights=review size=fail", *exchanged(WIDE, NARROW), ("each.numel()", "1")),
        "layer-left-out": gets(
            "heads=fail", ("self.spread(x)", "self.a(x)"), ("self.mean", "self.a"), ("self.spread", "self.b")
        ),
        "heads-used-in-turn": gets(
            "heads=review",
            *exchanged(MEAN, SPREAD),
            *exchanged("mean = self.mean(x)", "spread = self.spread(x).exp()"),
        ),
        "drawn-by-hand": gets("scaled=review", *exchanged(TABLE, SCALE)),
        "wrong": gets("deep=fail trained=fail long=fail", (".tanh()", ".relu()"), ("lr=0.001", "lr=0.002")),
        "wrong-and-last-first": gets("deep=fail", *exchanged(FIRST, LAST), (".tanh()", ".relu()")),
        "wrong-layer-used": gets("deep=fail", *exchanged("self.second(", "self.third(")),
        "wrong-start": gets("weights=fail trained=fail long=fail", ("xavier_normal_", "kaiming_normal_")),
        "wrong-size": gets("deep=fail", *exchanged(FIRST, LAST), ("4", "5")),
        "wrong-shape": gets("scaled=fail", *exchanged(TABLE, SCALE), ("* self.scale", "@ self.scale")),
    },
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return NETS.grade(tmp_path_factory.mktemp("nets"))


@pytest.mark.parametrize("student", NETS.students)
def test_verdicts(graded, student):
    NETS.assert_verdicts(graded, student)
