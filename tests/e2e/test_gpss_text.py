"""GPSS text: reading it as it is saved, its messages, and writing it back."""
import json
import random
import re
import xml.etree.ElementTree as ET

import pytest

from support import ROOT

SHOP = """\
* Парикмахерская
Зал STORAGE 2
 GENERATE 5,3 ; клиенты
 ENTER зал
 ADVANCE (Exponential (1, 0, 8))
 LEAVE ЗАЛ
 TERMINATE 1
 START 40
"""
FRAME = """\
A TERMINATE
B TERMINATE
Bin STORAGE 2
Grid MATRIX ,2,2
Die FUNCTION RN1,D1
1,1
Ok BVARIABLE 1
Level EQU 2
Span TABLE M1,0,1,3
GENERATE 1
TERMINATE 1
"""


def save(rube, content, name="m.gps"):
    path = rube.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def figures(rube, content, *arguments, name="m.gps"):
    done = rube("run", save(rube, content, name), "--format", "json", *arguments)
    return json.loads(done.stdout)["statistics"]


def messages(rube, content, *arguments, status=1, name="m.gps"):
    lines = rube("check", save(rube, content, name), *arguments, status=status).stderr.splitlines()
    return [line for line in lines if ": error: " in line or ": warning: " in line]


def as_rtf(text):
    escaped = "".join(chr(b) if b < 128 else f"\\'{b:02x}" for b in text.encode("cp1251"))
    return (r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Cyr;}}"
            r"{\colortbl ;\red0;}{\*\generator START 1;}\pard\f1 "
            + escaped.replace("\n", "\\par\r\n") + "}").encode()


def as_native(text):
    return b"\xd3\x07\0\0" + b"CONTINUE\0\x01" * 900 + as_rtf(text) + b"\r\n\0"


# ---- Files ---------------------------------------------------------------------------------------

SAVED = {
    "cp1251": SHOP.encode("cp1251"),
    "utf-8 with a mark": SHOP.encode("utf-8-sig"),
    "utf-16": SHOP.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": SHOP.encode("utf-16-be"),
    "carriage returns": SHOP.replace("\n", "\r"),
    "dos end": SHOP + "\x1a",
    "tabs": SHOP.replace(" ", "\t"),
    "pasted": SHOP.replace(" ", "\xa0"),
    "lower case": SHOP.lower(),
    "numbered": "".join(f"{n}0 {line}\n" for n, line in enumerate(SHOP.splitlines())),
    "bare comments": SHOP.replace(";", "").replace("5,3", "5 , 3"),
    "framed": "SIMULATE\n" + SHOP + "END",
    "rtf": as_rtf(SHOP),
    "native": as_native(SHOP),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_program_is_read_however_it_is_saved(rube, form):
    expected = figures(rube, SHOP)
    assert expected["storage.ЗАЛ.entries"] >= 40
    assert figures(rube, SAVED[form], name="saved.txt") == expected


def test_western_letters_are_told_from_cyrillic(rube):
    text = "GENERATE 1\nSEIZE Café\nRELEASE CAFÉ\nTERMINATE 1\nSTART 3".encode("cp1252")
    assert figures(rube, text)["facility.CAFÉ.entries"] == 3


@pytest.mark.parametrize("encode", [str.encode, as_native])
def test_messages_point_into_the_text(rube, encode):
    assert messages(rube, encode("; я\nGENERATE 1\nЯ SIEZE Joe\nTERMINAT 1\n")) == [
        "m.gps:3:3: error: unknown verb 'SIEZE'; did you mean 'SEIZE'?",
        "m.gps:4:1: error: unknown verb 'TERMINAT'; did you mean 'TERMINATE'?"]


@pytest.mark.parametrize("content, message", [
    (as_native(SHOP)[:-20], "cut off"),
    (b"\x43\x1f\0\0" + as_rtf("START TIME"), "a report of GPSS World"),
    ("; nothing\n", "no block or command"),
], ids=["cut", "report", "empty"])
def test_a_file_without_a_program_is_named_for_what_it_is(rube, content, message):
    assert message in messages(rube, content)[0]


def test_a_fault_of_the_run_points_into_an_included_file(rube):
    save(rube, "\n  RELEASE Joe\n", "parts/tail.txt")
    save(rube, 'GENERATE 1\nINCLUDE "parts\\TAIL.TXT"\nTERMINATE 1\nSTART 1\n')
    assert "parts/tail.txt:2:3: error: " in rube("run", "m.gps", status=1).stderr


@pytest.mark.parametrize("verb", ["INCLUDE", "LAYOUT"])
@pytest.mark.parametrize("name", ["../model2/x.txt", "link.txt"])
def test_files_outside_the_folder_must_be_allowed(rube, verb, name):
    save(rube, "RESET\n", "model2/x.txt")
    text = f'{verb} "{name}"\nGENERATE 1\nTERMINATE 1\nSTART 1\n'
    save(rube, text, "model/m.gps")
    (rube.folder / "model/link.txt").symlink_to("../model2/x.txt")
    assert "outside the model's folder" in messages(rube, text, name="model/m.gps")[0]
    rube("run", "model/m.gps", "--allow-files", "model2")


def test_a_cycle_of_includes_is_named(rube):
    save(rube, 'INCLUDE "m.gps"', "b.gps")
    assert messages(rube, 'INCLUDE "b.gps"')[0].endswith("m.gps -> b.gps -> m.gps")


def test_an_included_file_is_not_overwritten(rube):
    save(rube, SHOP, "b.gps")
    assert "is an input" in rube("convert", save(rube, 'INCLUDE "b.gps"'), "-o", "b.gps",
                                 status=2).stderr


def test_options_give_the_start_and_the_clock(rube):
    text = "GENERATE 2.5\nTERMINATE 1\n"
    assert figures(rube, text, "--start", 3)["clock"] == 7.5
    assert figures(rube, text, "--integer-clock", "--start", 3)["clock"] == 6
    assert "takes no value" in rube("run", "m.gps", "--integer-clock=1", status=2).stderr


# ---- Statements ----------------------------------------------------------------------------------

STATEMENTS = {
    "ADOPT 3": 'adopt set="3"',
    "ADVANCE 5,FN$Die": 'advance by="5" times="FN(DIE)"',
    "ADVANCE 5,(FN$Die)": 'advance by="5" spread="FN(DIE)"',
    "ALTER G Club,ALL,PR,3,Age,9,A":
        'alter test="g" group="CLUB" limit="all" attribute="priority" value="3" where="AGE" '
        'reference="9" else="A"',
    "ASSIGN 1 - , X*Which": 'assign parameter="1" value="X(P(WHICH))" op="subtract"',
    "BUFFER let others go": "buffer",
    "COUNT LS 1,2,3": 'count test="ls" parameter="1" first="2" last="3"',
    "End TERMINATE 1": 'terminate id="END" count="1"',
    "FUNAVAIL Pit,RE,A,,CO": 'funavail facility="PIT" owner="remove" owner-to="A" '
                             'interrupted="continue"',
    "GATE SNF Bin,A": 'gate test="snf" entity="BIN" else="A"',
    "GENERATE ,,.5,1E3,2": 'generate first="0.5" limit="1000" priority="2"',
    "LINK Pool,M1": 'link chain="POOL" order="age"',
    "LINK Pool,P$Due,A": 'link chain="POOL" order="P(DUE)" else="A"',
    "LOGIC I 4": 'logic action="invert" switch="4"',
    "Loop LOOP 1,Loop": 'loop id="LOOP" parameter="1" to="LOOP"',
    "MARK note the time": "mark",
    "MARK Born": 'mark parameter="BORN"',
    "MSAVEVALUE Grid+,1,2,MX$Grid(1, P2)":
        'msavevalue matrix="GRID" row="1" column="2" value="MX(GRID, 1, P(2))" op="add"',
    "PREEMPT Pit,PR,A,,RE": 'preempt facility="PIT" by="priority" to="A" remove="true"',
    "PRIORITY -1,BU": 'priority value="-1" buffer="true"',
    "QUEUE Queue": 'queue name="QUEUE"',
    "REMOVE E,1": 'remove group="E" limit="1"',
    "SEIZE *2": 'seize facility="P(2)"',
    "SELECT MIN 1,1,3,,q": 'select test="min" parameter="1" first="1" last="3" sna="Q"',
    "TERMINATE leave the shop": "terminate",
    "TERMINATE Level of them": 'terminate count="LEVEL"',
    "TEST GE Q1,(P1>2),A": 'test if="Q(1) ge (P(1) gt 2 ? 1 : 0)" else="A"',
    "TRANSFER ,A": 'transfer to="A"',
    "TRANSFER .1,A": 'transfer probability="0.1" else="A"',
    "TRANSFER 1.0,,A": 'transfer probability="1" to="A"',
    "TRANSFER 300,A,B": 'transfer probability="0.3" else="A" to="B"',
    "TRANSFER BOTH,,B": 'transfer mode="both" else="B"',
    "TRANSFER ALL,A,B,1": 'transfer mode="all" to="A" last="B" step="1"',
    "TRANSFER PICK,A,B": 'transfer mode="pick" to="A" last="B"',
    "TRANSFER FN,Die,1": 'transfer to="FN(DIE) + 1"',
    "TRANSFER P,Back": 'transfer to="P(BACK)"',
    "TRANSFER SBR,A,Back": 'transfer mode="subroutine" to="A" parameter="BACK"',
    "TRANSFER SIM,A,B": 'transfer mode="simultaneous" to="A" else="B"',
    "UNLINK Pool,A,1,BACK": 'unlink chain="POOL" to="A" limit="1" where="back"',
    "UNLINK Pool,A,,BV$Ok": 'unlink chain="POOL" to="A" if="BV(OK) != 0"',
    'WRITE ("it\'s; so"),2,,OFF': 'write text="TEXT(\'it\\\'s; so\')" stream="2" insert="false"',
    "7 STORAGE 3": 'storage name="7" capacity="3"',
    "ANITRACE ON,COLLISION,CLOCK": 'anitrace on="true" mode="collision" each-instant="true"',
    "CLEAR OFF": 'clear values="false"',
    "Cost FUNCTION P1,E3 ; by kind\n1,X$Low/ 2, -4 cheap\n* more\n3,Level/":
        'function name="COST" argument="P(1)" type="discrete" x="1, 2, 3" y="X(LOW), -4, LEVEL"',
    "Cost FUNCTION P1,L2\n,5/,7": 'function name="COST" argument="P(1)" type="list" x="1, 2" '
                                  'y="5, 7"',
    "Half FVARIABLE P1 / 2 a half": 'variable name="HALF" value="P(1) / 2" type="float"',
    "Heat INTEGRATE (-Level),5,A": 'integrate name="HEAT" rate="-LEVEL" threshold="5" to="A"',
    "INITIAL LS$Open": 'initial switch="OPEN"',
    "INITIAL MX$Grid(1,2),5": 'initial matrix="GRID" at="1, 2" value="5"',
    "INITIAL Grid,5": 'initial matrix="GRID" value="5"',
    'LAYOUT "##| #",2,3': 'layout rows="##| #" row="2" column="3"',
    "MICROWINDOW 1,AC1 ;The time": 'microwindow number="1" value="AC1" title="The time"',
    "RMULT 5,,7": 'rmult seeds="5, 0, 7"',
    "START 5,NP,,1": 'start count="5" report="false" chains="true"',
}


def first_statement(rube, name):
    element = ET.fromstring(rube("convert", name, "-o", "mxl:-").stdout)[0][0]
    return element.tag.split("}")[1], element.attrib


@pytest.mark.parametrize("text", STATEMENTS)
def test_a_statement_becomes_its_element_and_comes_back(rube, text):
    expected = ET.fromstring(f"<{STATEMENTS[text]}/>")
    rube("convert", save(rube, text + "\n" + FRAME), "-o", "back.gps")
    for name in "m.gps", "back.gps":
        assert first_statement(rube, name) == (expected.tag, expected.attrib)


@pytest.mark.parametrize("text, message", [
    ("SEIZE", "1:6: error: SEIZE needs operand A (facility)"),
    ("SEIZE A,B", "1:9: error: SEIZE takes at most 1 operand"),
    ("TEST Q1,3", "TEST needs one of E NE G GE L LE"),
    ("ADVANCE (1+2", "expected ')', but the line ends"),
    ("ADVANCE 5min", "malformed number"),
    ("ADVANCE " + "(" * 5000, "too deeply nested"),
    ("TRANSFER 1.5,A", "a probability is a fraction"),
    ("Tills EQU 5 - number of tills", "unclear where the expression ends"),
    ("STORAGE 3", "STORAGE needs a name"),
    ("S1 STORAGE 3", "'S1' is an SNA"),
    ("F FUNCTION RN1,D3\n.5,1/1,2", "1:16: error: D3 promises 3 points, but 2 follow"),
    ("F FUNCTION RN1,D2\n0,5,1\n1,2", "write decimals with a full stop"),
    ("BLET &I=1", "GPSS/H"), ("REAL &X", "GPSS/H"), ("ADVANCE &T", "GPSS/H"),
    ("ADVANCE RVEXPO(1,5)", "GPSS/H"), ("STORAGE S(BIN),3", "GPSS/H"),
    ("TEST L Q(LINE),3", "GPSS/H"), ("ASSIGN 1,XF$N", "GPSS/H"),
    ("PUTPIC LINES=2,(C1)\nThe time\nis **", "GPSS/H"),
    ("EXPERIMENT E() BEGIN\nIF (1) THEN BEGIN x = 1; END;\nEND;", "EXPERIMENT is not supported"),
    ("PROCEDURE Go() BEGIN\nGOTO Away;\nEND;", "2:10: error: this procedure has no label 'AWAY'"),
    ("PROCEDURE Go() BEGIN\nX$Sum = 1;\nEND;", "2:1: error: a procedure cannot set an SNA"),
], ids=lambda value: value[:24])
def test_a_fault_gets_one_message(rube, text, message):
    found = messages(rube, text + "\n" + FRAME)
    assert len(found) == 1 and message in found[0], found


@pytest.mark.parametrize("text, message", [
    ("ADVANCE 10 + 5", "a blank ends the operands"),
    ("GENERATE 18 6", "a blank ends the operands"),
    ("TERMINATE Once", "'ONCE' has no value"),
    ("HALT", "HALT is ignored"),
    ("END\nSTART 1", "all that follows END is ignored"),
])
def test_what_is_ignored_gets_a_warning(rube, text, message):
    assert any(message in line for line in messages(rube, FRAME + text, status=0))


def test_the_schema_and_the_table_of_statements_agree():
    xs = "{http://www.w3.org/2001/XMLSchema}"
    schema = ET.parse(ROOT / "schemas/gpss.xsd")
    declared = {element.get("name"): {a.get("name"): a.get("use") == "required"
                                      for a in element.iter(xs + "attribute")}
                for element in schema.findall(f"{xs}group//{xs}element")}
    source = (ROOT / "engine/blocks/gpss/statements.c").read_text()
    table = {}
    for verb, rules in re.findall(r"^    (?:BLOCK|COMMAND)\((\w+),(.*?)\),$(?=\n\n?(?:    \w|}))",
                                  source, re.M | re.S):
        rules = rules.replace("LIMIT", 'X("limit"').replace(" OP", 'X("op"')
        table[verb] = {name: macro.startswith(("THE", "NEEDED"))
                       for macro, name in re.findall(r'(\w*)[({]"([\w-]+)"', rules)}
    assert len(table) > 70 and declared == table


def test_elements_after_a_faulty_one_are_still_judged(rube):
    found = rube.errors('<gpss><sieze facility="a"/><logic action="sett" switch="a"/></gpss>')
    assert [line.split("; ")[-1] for line in found] == ["did you mean 'seize'?",
                                                        "did you mean 'set'?"]


# ---- Expressions and procedures ------------------------------------------------------------------

PROCEDURES = """\
PROCEDURE Factorial(N) BEGIN
  IF (N <= 1) THEN RETURN 1; ELSE RETURN N*Factorial(N - 1);
END;
PROCEDURE Jumps(Limit) BEGIN
  TEMPORARY I, Sum;   /* enters a loop in the middle,
                         and leaves it early */
  GOTO Inside;
Again: I = 0;
  WHILE (1) DO BEGIN
    Sum = Sum + 10;
Inside: I = I + 1;
    IF (I >= Limit) THEN GOTO Done;
  END;
Done: IF (Sum < 40) THEN GOTO Again;
  RETURN Sum;
END;
PROCEDURE Items() BEGIN
  TEMPORARY MATRIX Own[2,3];
; a global and a matrix
  Own[2,1] = 4; Own[1,3] = 5; Calls = Calls + 1;
  Grid[2,2] = Own[2,1] # 10 + Own[1,3];
  RETURN MX$Grid(2,2) + Calls;
END;
Grid MATRIX ,2,2
"""


@pytest.mark.parametrize("expression, value", [
    ("1+2#3", 7), ("2*3-4/8", 5.5), ("7\\2#2", 6), ("7@2#2", 3), ("2^3^2", 64), ("-2^2", -4),
    ("2^-1", 0.5), ("1-(2-3)", 2), ("3--1", 4), ("(1<2)+(2'GE'3)", 1), ("3>2>1", 0),
    ("1|0&0", 1), ("2 'AND' 'NOT' 0", 1), ("1/=1", 0), ("SNF$Bin", 1), ('Length("a""b")', 3),
    ("Factorial(5)", 120), ("Jumps(3)", 50), ("Items()", 46),
])
@pytest.mark.repetitive(keep=8)
def test_an_expression_keeps_its_value_there_and_back(rube, expression, value):
    text = f"{PROCEDURES}Bin STORAGE 1\nGENERATE 1\nSAVEVALUE It,({expression})\nTERMINATE 1\n"
    assert figures(rube, text, "--start", 1)["savevalue.IT"] == value
    back = rube("convert", "m.gps", "-o", "gps:-").stdout
    assert figures(rube, back, "--start", 1)["savevalue.IT"] == value


# ---- Writing -------------------------------------------------------------------------------------

def test_text_runs_to_the_same_report_after_mxl(rube):
    rube("convert", save(rube, SHOP + "; a -- b\n"), "-o", "m.mxl")
    mxl = (rube.folder / "m.mxl").read_text()
    assert '\n    <generate every="5" spread="3"/> <!-- клиенты -->\n' in mxl
    assert "origin" not in mxl
    (rube.folder / "back").mkdir()
    rube("convert", "m.mxl", "-o", "back/m.gps")
    assert "; клиенты\n" in (rube.folder / "back/m.gps").read_text()
    reports = [rube("run", name).stdout for name in ("m.gps", "m.mxl", "back/m.gps")]
    assert len({report[report.index("START TIME"):] for report in reports}) == 1


def test_mxl_of_ones_own_becomes_text(rube):
    rube.write("""<param name="top" value="5"/>
        <function name="odds" params="n">var sum = 0;
          for (var i = 0; true; i++) {
            if (i gt n) break; else if (i % 2 == 0) continue;
            sum += i; }
          return sum;</function>
        <gpss><generate every="sqrt(4)"/><test if="time gt 3 and not top == 0" else="out"/>
          <savevalue name="total" value="odds(top)" op="add"/><terminate id="out" count="1"/>
          <start count="3"/></gpss>""")
    done = rube("convert", "m.mxl", "-o", "gps:-")
    assert "may differ" in done.stderr
    assert figures(rube, done.stdout)["savevalue.TOTAL"] == 18


@pytest.mark.parametrize("beside, block, named", [
    ('<output id="out"/>', '<send port="out"/>', "<send>"),
    ('<simulation end="5" seed="2"/>', "", "<simulation>"),
    ("", '<advance by="AC1 gt 1 ? 2 : 3"/>', "'?:'"),
    ("", '<advance by="floor(AC1)"/>', "'floor'"),
    ("", '<advance by="Q(P(1) + 1)"/>', "a computed entity"),
    ("", '<plus do="print(1)"/>', "'do'"),
    ("", '<queue name="a"/><depart name="A"/>', "both 'a' and 'A'"),
    ("", '<queue name="q1"/>', "'q1'"),
])
def test_what_text_cannot_carry_is_named(rube, beside, block, named):
    rube.write(f'{beside}<gpss><generate every="1"/>{block}<terminate count="1"/></gpss>')
    errors = rube("convert", "m.mxl", "-o", "m.gps", status=1).stderr
    assert re.search("cannot carry.*" + re.escape(named), errors), errors
    assert not (rube.folder / "m.gps").exists()


def test_converted_mxl_still_finds_its_data(rube):
    (rube.folder / "sub").mkdir()
    save(rube, "time,v\n0,7\n", "sub/data.csv")
    rube.write('<fbm><csv id="c" href="data.csv" as="step"/></fbm><simulation end="1"/>',
               "sub/m.mxl")
    rube("convert", "sub/m.mxl", "-o", "m.mxl")
    assert '<csv id="c" href="sub/data.csv" as="step"/>' in (rube.folder / "m.mxl").read_text()


@pytest.mark.parametrize("seed", range(4))
def test_damaged_text_gets_a_message_or_is_written_back(rube, seed):
    chance = random.Random(seed)
    for _ in range(25):
        text = PROCEDURES + "\n".join(chance.sample(list(STATEMENTS), 3)) + "\n" + FRAME[:39]
        data = bytearray(chance.choice([str.encode, as_rtf])(text))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at:at + chance.randint(0, 4)] = bytes([chance.choice(b'(),;"*$\\{}[\n\0\xff-9 ')])
        done = rube("convert", save(rube, bytes(data)), "-o", "gps:-", status=(0, 1))
        assert done.stdout if done.returncode == 0 else ": error: " in done.stderr
