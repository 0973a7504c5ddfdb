/**
 * Furnishes a new global object for a model's code, and returns its steward: see realm.h.
 * Like the other scripts here it is ECMAScript 5, and the file is one function.
 * @param {Record<string, any>} global
 * @param {Host} host
 * @returns {Steward}
 */
function furnishRealm(global, host) {
    "use strict";

    /** @type {Function[]} */
    var pieces = [];
    /** @type {string[]} */
    var variables = [];
    /** @type {Record<string, any>} */
    var platform = Object.create(null);

    /** @type {(holder: object, name: string, value: any) => void} */
    function define(holder, name, value) {
        Object.defineProperty(holder, name, { value: value, writable: true, enumerable: true, configurable: true });
    }

    /** Makes a function known by its name, which a script may take over, and always in _x.
     * @type {(name: string, action: Function) => void} */
    function offer(name, action) {
        platform[name] = action;
        define(global, name, action);
    }

    /** The object that holds the last part of a path. The names before that are made as needed.
     * @type {(parts: string[]) => Record<string, any>} */
    function holderOf(parts) {
        return parts.slice(0, -1).reduce(function (holder, part) {
            var own = Object.getOwnPropertyDescriptor(holder, part);
            if (!own || typeof own.value !== "object") {
                var stand = own && own.get;
                define(holder, part, stand ? { valueOf: stand } : {});
            }
            return holder[part];
        }, global);
    }

    /** @type {(key: string | symbol) => boolean} */
    function isIndex(key) {
        return typeof key !== "symbol" && /^-?[0-9.]+$/.test(key);
    }

    /** @type {(path: number, length: number) => any[]} */
    function arrayOf(path, length) {
        var shell = /** @type {any} */ ([]);
        shell.length = length;
        var array = new Proxy(shell, {
            has: function (_, key) { return isIndex(key) ? Number(key) < length : key in shell; },
            get: function (_, key) { return isIndex(key) ? host.read(path, Number(key)) : shell[key]; },
            set: function (_, key, value) { return isIndex(key) && host.write(path, Number(key), value); }
        });
        shell.toJSON = function () { return Array.prototype.slice.call(array); };
        return array;
    }

    /** @type {(value: any) => string} */
    function show(value) {
        if (typeof value !== "object" || value === null || value instanceof Error || value.nodeType)
            return String(value);
        try {
            return JSON.stringify(value);
        } catch (cycle) {
            return String(value) + " (" + cycle + ")";
        }
    }

    /** @type {(error: any, piece: number) => Fault} */
    function faultOf(error, piece) {
        var isError = error instanceof Error;
        var place = isError ? /\n\s+at .*\((\d+):(\d+)\)/.exec(error.stack || "") : null;
        return {
            piece: place ? Number(place[1]) : piece,
            line: place ? Number(place[2]) : 0,
            message: isError ? String(error) : show(error) + " was thrown"
        };
    }

    /** @type {Steward} */
    var steward = {
        platform: platform,
        offer: offer,
        show: show,
        given: {},
        piece: 0,

        blame: function (fault) {
            host.report(fault.piece, fault.line, fault.message, true);
        },

        run: function (piece) {
            steward.piece = piece;
            try {
                pieces[piece] = pieces[piece] || host.load(piece);
                return pieces[piece].call(global);
            } catch (error) {
                host.checkLimits();
                return steward.blame(faultOf(error, piece), error);
            }
        },

        exposeValue: function (text, path, length) {
            var parts = text.split("."), holder = holderOf(parts), name = parts[parts.length - 1];
            var own = Object.getOwnPropertyDescriptor(holder, name);
            var array = length ? arrayOf(path, length) : null;
            if (own && typeof own.value === "object")
                return define(own.value, "valueOf", function () { return host.read(path, 0); });
            if (own && !own.configurable)
                return;
            Object.defineProperty(holder, name, {
                configurable: true,
                get: function () { return array || host.read(path, 0); },
                set: function (value) {
                    if (array)
                        throw new TypeError("assign to the items of '" + text + "', not to all of it");
                    if (!host.write(path, 0, value))
                        define(holder, name, value);
                }
            });
        },

        exposeFunction: function (text, path) {
            var parts = text.split(".");
            define(holderOf(parts), parts[parts.length - 1], host.call.bind(null, path));
        },

        // So that send(out, 1) can be written as in our own language.
        exposeOutput: function (name) {
            define(global, name, name);
        },

        reserve: function (name) {
            variables.push(name);
            define(global, name, undefined);
        }
    };

    /** @type {(number: number, evaluate: () => any) => void} */
    platform.declare = function (number, evaluate) {
        var name = variables[number];
        global[name] = undefined;
        global[name] = Object.prototype.hasOwnProperty.call(steward.given, name) ? steward.given[name] : evaluate();
    };

    offer("print", function () {
        host.print(Array.prototype.map.call(arguments, show).join(" "));
    });

    offer("send", /** @type {(port: string, value?: any) => void} */ function (port, value) {
        if (!host.emit(port, arguments.length > 1 ? value : 1))
            throw new ReferenceError("this block has no output '" + port + "' that takes messages");
    });

    Object.defineProperty(global, "_x", { value: platform });
    ["Duktape", "CBOR", "performance"].forEach(function (name) { delete global[name]; });
    return steward;
}
