"""Writing small XMILE files, and reading the tables of their runs."""
import csv
from xml.sax.saxutils import escape

NAMESPACE = "http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"


def document(variables, stop=4, dt=1, start=0, method="Euler", extra="", vendor="Acme"):
    """The variables begin on the second line."""
    return (f'<xmile version="1.0" xmlns="{NAMESPACE}"><header><vendor>{vendor}</vendor></header>'
            f'<sim_specs method="{method}"><start>{start}</start><stop>{stop}</stop><dt>{dt}</dt>'
            f'</sim_specs>\n<model><variables>{variables}</variables></model>{extra}</xmile>')


def variable(kind, name, equation, inner="", over=""):
    dims = "".join(f'<dim name="{each}"/>' for each in over.split())
    return (f'<{kind} name="{name}">' + (f"<dimensions>{dims}</dimensions>" if over else "")
            + (f"<eqn>{escape(str(equation))}</eqn>" if equation != "" else "")
            + f"{inner}</{kind}>")


def aux(name, equation, inner="", over=""):
    return variable("aux", name, equation, inner, over)


def flow(name, equation, inner="", over=""):
    return variable("flow", name, equation, inner, over)


def stock(name, equation, inflows="", outflows="", inner="", over=""):
    ends = [f"<inflow>{each}</inflow>" for each in inflows.split()]
    ends += [f"<outflow>{each}</outflow>" for each in outflows.split()]
    return variable("stock", name, equation, "".join(ends) + inner, over)


def save(rube, text, name="m.xmile"):
    (rube.folder / name).write_text(text, encoding="utf-8")
    return name


def columns(rube, model, *arguments):
    head, *rows = csv.reader(rube("run", model, "-o", "csv:-", *arguments).stdout.splitlines())
    assert len(set(head)) == len(head)
    return {name: [float(row[i]) for row in rows] for i, name in enumerate(head)}
