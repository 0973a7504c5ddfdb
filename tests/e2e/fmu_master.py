"""A small master for FMUs of either version, which goes by their description alone."""
import ctypes as c
import xml.etree.ElementTree as ElementTree
import zipfile

OK, DISCARD = 0, 2
LOGGER_2 = c.CFUNCTYPE(None, c.c_void_p, c.c_char_p, c.c_int, c.c_char_p, c.c_char_p)
LOGGER_3 = c.CFUNCTYPE(None, c.c_void_p, c.c_int, c.c_char_p, c.c_char_p)


class Refused(Exception):
    """A call has failed. Its argument is the last line of the log."""


class Fmu:
    def __init__(self, path, folder):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder)
        self.folder = folder
        self.root = ElementTree.parse(folder / "modelDescription.xml").getroot()
        self.version = int(self.root.get("fmiVersion")[0])
        self.variables = {each.get("name"): each for each in self.root.find("ModelVariables")}
        name = self.root.find("CoSimulation").get("modelIdentifier")
        self.library = c.CDLL(str(next(folder.glob(f"binaries/*/{name}.so"))))

    def kind(self, name):
        return self.variables[name].get("causality"), self.variables[name].get("variability")

    def named(self, causality):
        return [name for name in self.variables if self.kind(name)[0] == causality]


class Instance:
    def __init__(self, fmu, logs=False, token=None):
        self.fmu, self.version, self.log = fmu, fmu.version, []
        self.time, self.has_ended = 0, False
        self.handle = c.c_void_p(self.instantiate(logs, token))
        if not self.handle:
            raise Refused(self.log[-1])

    def instantiate(self, logs, token):
        root, resources = self.fmu.root, self.fmu.folder / "resources"
        token = (token or root.get("guid") or root.get("instantiationToken")).encode()
        if self.version == 3:
            self.logger = LOGGER_3(lambda *given: self.log.append(given[-1].decode()))
            make = self.fmu.library.fmi3InstantiateCoSimulation
            make.restype = c.c_void_p
            return make(b"it", token, bytes(resources) + b"/", False, logs, False, False, None,
                        c.c_size_t(0), None, self.logger, None)
        self.logger = LOGGER_2(
            lambda *given: self.log.append((given[-1].decode() % ()).replace("##", "#")))
        self.callbacks = (c.c_void_p * 5)(c.cast(self.logger, c.c_void_p))
        make = self.fmu.library.fmi2Instantiate
        make.restype = c.c_void_p
        return make(b"it", 1, token, resources.as_uri().encode(), self.callbacks, False, logs)

    def function(self, name):
        name = name.replace("FMUState", "FMUstate") if self.version == 2 else name
        return getattr(self.fmu.library, f"fmi{self.version}{name}")

    def call(self, name, *arguments):
        status = self.function(name)(self.handle, *arguments)
        if status not in (OK, DISCARD):
            raise Refused(self.log[-1])
        return status

    def free(self):
        self.function("FreeInstance")(self.handle)

    def enter(self, start=0, stop=None):
        span = (False, c.c_double(0), c.c_double(start), stop is not None, c.c_double(stop or 0))
        if self.version == 2:
            self.call("SetupExperiment", *span)
        self.call("EnterInitializationMode", *(span if self.version == 3 else ()))
        self.time = start
        return self

    def start(self, start=0, stop=None):
        self.enter(start, stop).call("ExitInitializationMode")
        return self

    def step(self, size):
        times = c.c_double(self.time), c.c_double(size)
        reached, ended = c.c_double(), c.c_bool() if self.version == 3 else c.c_int()
        if self.version == 3:
            self.call("DoStep", *times, False, c.byref(c.c_bool()), c.byref(ended),
                      c.byref(c.c_bool()), c.byref(reached))
        elif self.call("DoStep", *times, False) == DISCARD:
            self.call("GetBooleanStatus", 3, c.byref(ended))
            self.call("GetRealStatus", 2, c.byref(reached))
        else:
            reached.value = self.time + size
        self.time, self.has_ended = reached.value, bool(ended.value)
        return self

    def access(self, verb, name, values):
        """An array of FMI 2.0 is taken item by item."""
        variables = self.fmu.variables
        found = [variables[name]] if name in variables else [
            each for key, each in variables.items() if key.startswith(name + "[")]
        kind = found[0].tag if self.version == 3 else found[0][0].tag
        carrier = {"Boolean": c.c_bool if self.version == 3 else c.c_int,
                   "String": c.c_char_p}.get(kind, c.c_double)
        dimension = found[0].find("Dimension")
        count = len(found) if dimension is None else int(dimension.get("start"))
        array = (carrier * count)(*(v.encode() if kind == "String" else v for v in values))
        references = (c.c_uint32 * len(found))(*(int(v.get("valueReference")) for v in found))
        self.call(verb + kind, references, c.c_size_t(len(found)), array, c.c_size_t(count))
        got = [v.decode() if kind == "String" else v for v in array]
        return got if count > 1 else got[0]

    def __getitem__(self, name):
        return self.access("Get", name, ())

    def __setitem__(self, name, value):
        self.access("Set", name, value if isinstance(value, list) else [value])

    def save(self):
        state = c.c_void_p()
        self.call("GetFMUState", c.byref(state))
        return state

    def restore(self, state):
        self.call("SetFMUState", state)
        self.time = self["time"]
        return self

    def forget(self, state):
        self.call("FreeFMUState", c.byref(state))
