/**
 * Adds to a realm what SCXML gives a session: its letters and system variables, and the functions
 * that executable content is written with. The chart takes the transitions; see session.h.
 * @param {Record<string, any>} global
 * @param {Host} host
 * @param {Steward} steward
 * @param {Exchange} exchange
 * @param {Charter} charter
 * @param {(host: Host, text: string) => object} readDocument
 */
function openSession(global, host, steward, exchange, charter, readDocument) {
    "use strict";

    var PROCESSOR = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";
    var CHART_TYPES = /^(scxml|http:\/\/www\.w3\.org\/TR\/scxml\/?)$/;
    var SECONDS = { "": 1, "ms": 1000, "s": 1 };
    var evaluate = global.eval;
    var sendToPort = steward.platform.send;

    exchange.sessions = exchange.sessions || Object.create(null);
    exchange.count = (exchange.count || 0) + 1;
    var sessionId = String(exchange.count);
    var address = "#_scxml_" + sessionId;
    /** @type {Link | undefined} */
    var parent = charter.isInvoked ? exchange.newborn : undefined;
    /** @type {(Link | undefined)[]} */
    var children = [];

    var internal = queue(), external = queue();
    /** @type {Letter | undefined} */
    var current;
    /** @type {Record<string, Delayed>} */
    var delayed = Object.create(null);
    /** @type {Record<string, { count: number, numbers: Record<string, boolean> }>} */
    var delayedById = Object.create(null);
    /** The places of faults that have had their warning. @type {Record<string, boolean>} */
    var reported = Object.create(null);
    /** @type {any} */
    var result;
    var idCount = 0, delayCount = 0, isBusy = true, hasEnded = false;

    // ---- Letters ----

    /** First in, first out, in constant time. @returns {Queue} */
    function queue() {
        /** @type {Record<number, Letter>} */
        var letters = Object.create(null);
        var first = 0, end = 0;
        return {
            add: function (letter) { letters[end++] = letter; },
            take: function () {
                var letter = letters[first];
                if (letter)
                    delete letters[first++];
                return letter;
            }
        };
    }

    /** Data is sent as it is now. Documents and tokens cannot change, and functions cannot be copied.
     * @type {(value: any, around?: object[]) => any} */
    function copy(value, around) {
        if (typeof value !== "object" || value === null || value.nodeType)
            return value;
        var sort = Object.prototype.toString.call(value);
        if (sort === "[object Date]")
            return new Date(value.getTime());
        if (around && around.indexOf(value) >= 0)
            throw new TypeError("data that holds itself cannot be sent");
        var keys = Object.keys(value), path = (around || []).concat([value]);
        var isPlain = sort === "[object Object]" && !Object.isFrozen(value);
        /** @type {any} */
        var twin = Array.isArray(value) ? [] : keys.length || isPlain ? {} : value;
        keys.forEach(function (key) { twin[key] = copy(value[key], path); });
        return twin;
    }

    /** @type {(letter: Letter) => void} */
    function raise(letter) {
        internal.add(letter);
        if (!isBusy)
            host.wake();
        isBusy = true;
    }

    /** @type {(letter: Letter) => void} */
    function accept(letter) {
        external.add(letter);
        host.post();
    }

    /** @type {(name: string, fault: Fault, sendid?: string) => void} */
    function complain(name, fault, sendid) {
        raise({ name: name, type: "platform", sendid: sendid, data: { message: fault.message }, fault: fault });
    }

    /** @type {(letter: Letter | undefined) => string | null} */
    function open(letter) {
        isBusy = Boolean(letter);
        if (!letter || hasEnded)
            return null;
        current = letter;
        letter.event = Object.freeze({
            name: letter.name,
            type: letter.type,
            sendid: letter.sendid,
            origin: letter.origin,
            origintype: letter.origin && PROCESSOR,
            invokeid: letter.link && letter.link.id,
            data: letter.origin === address ? letter.data : copy(letter.data)
        });
        return letter.name;
    }

    // ---- Sending ----

    /** An output carries one value: the data, or its only member.
     * @type {(letter: Letter) => boolean} */
    function emit(letter) {
        var data = letter.data, keys = typeof data === "object" && data ? Object.keys(data) : [];
        return host.emit(letter.name, keys.length === 1 ? data[keys[0]] : data === undefined ? 1 : data);
    }

    /** Returns whether anyone is there. @type {(letter: Letter, target: string) => boolean} */
    function dispatch(letter, target) {
        if (target === "#_parent" && !parent)
            return emit(letter);
        if (parent && (target === "#_parent" || target === parent.address)) {
            letter.link = parent;
            if (!parent.isRevoked)
                parent.toParent(letter);
            return true;
        }
        var recipient = exchange.sessions[target];
        children.forEach(function (child) {
            if (child && "#_" + child.id === target)
                recipient = child.toChild;
        });
        if (recipient)
            recipient(letter);
        return Boolean(recipient);
    }

    /** @type {(mail: Delayed) => void} */
    function dispatchOrComplain(mail) {
        if (!dispatch(mail.letter, mail.target))
            complain("error.communication",
                     { piece: mail.piece, line: 0, message: "'" + mail.target + "' cannot be reached" },
                     mail.letter.sendid);
    }

    /** @type {(delay: any) => number} */
    function secondsOf(delay) {
        if (typeof delay === "number" && delay >= 0)
            return delay;
        var parts = /^\s*(\d+\.?\d*|\.\d+)\s*(ms|s|)\s*$/.exec(delay || "0");
        if (!parts)
            throw new RangeError("'" + delay + "' is no delay; write it as 2s or 500ms");
        return Number(parts[1]) / SECONDS[/** @type {"s"} */ (parts[2])];
    }

    /** @type {(mail: Delayed, seconds: number) => void} */
    function postpone(mail, seconds) {
        var number = ++delayCount, id = mail.letter.sendid;
        mail.ticket = host.schedule(seconds, number);
        delayed[number] = mail;
        if (id !== undefined) {
            var group = delayedById[id] = delayedById[id] || { count: 0, numbers: Object.create(null) };
            group.numbers[number] = true;
            group.count++;
        }
    }

    /** @type {(number: string | number) => Delayed} */
    function withdraw(number) {
        var mail = delayed[number], id = mail.letter.sendid;
        delete delayed[number];
        if (id !== undefined && delete delayedById[id].numbers[number] && !--delayedById[id].count)
            delete delayedById[id];
        return mail;
    }

    /** @type {(numbers: object) => void} */
    function cancelAll(numbers) {
        Object.keys(numbers).forEach(function (number) { host.unschedule(withdraw(number).ticket); });
    }

    /** @type {(terms: SendTerms) => void} */
    function sendLetter(terms) {
        var target = "target" in terms && terms.target !== "" ? String(terms.target) : address;
        var seconds = secondsOf(terms.delay), isInternal = target === "#_internal";
        if ("type" in terms && terms.type !== PROCESSOR && terms.type !== "scxml")
            throw new TypeError("events of the type '" + terms.type + "' cannot be sent");
        if (target.slice(0, 2) !== "#_" || (isInternal && seconds))
            throw new TypeError("'" + target + "' is no target" + (isInternal ? " for a delayed event" : ""));
        if (terms.event === undefined || terms.event === null || terms.event === "")
            throw new TypeError("the event to send has no name");
        /** @type {Letter} */
        var letter = {
            name: String(terms.event),
            type: isInternal ? "internal" : "external",
            sendid: terms.id === undefined ? undefined : String(terms.id),
            origin: isInternal ? undefined : address,
            data: copy(terms.data)
        };
        var mail = { letter: letter, target: target, piece: steward.piece, ticket: 0 };
        if (isInternal)
            raise(letter);
        else if (seconds)
            postpone(mail, seconds);
        else
            dispatchOrComplain(mail);
    }

    // ---- What code can call ----

    /** @type {(name: any) => string} */
    function identifier(name) {
        if (!/^[^\s\d.'"[\]()=;,][^\s.'"[\]()=;,]*$/.test(name))
            throw new SyntaxError("'" + name + "' cannot be the name of a variable");
        evaluate("var " + name);
        return name;
    }

    /** @type {Record<string, (...terms: any[]) => any>} */
    var functions = {
        In: function (state) { return host.isActive(state); },
        raise: function (name, data) { raise({ name: String(name), type: "internal", data: copy(data) }); },
        cancel: function (id) { cancelAll(id in delayedById ? delayedById[id].numbers : {}); },
        newId: function () { return "send." + sessionId + "." + ++idCount; },
        script: function (text) { return evaluate(text); },
        xml: function (text) { return readDocument(host, text); },

        send: function (terms) {
            if (typeof terms !== "object")
                return sendToPort.apply(null, arguments);
            try {
                return sendLetter(terms);
            } catch (error) {
                /** @type {any} */ (error).sendid = terms.id;
                throw error;
            }
        },

        log: function (label, value) {
            var shown = arguments.length > 1 ? steward.show(value) : "";
            host.print(label && shown ? String(label).replace(/[:\s]*$/, ": ") + shown : label || shown);
        },

        assign: function (name, value) {
            if (!(name in global))
                throw new ReferenceError("'" + name + "' has not been declared");
            global[name] = value;
        },

        foreach: function (array, item, index, body) {
            if (!Array.isArray(array))
                throw new TypeError(steward.show(array) + " is no array");
            var names = [identifier(item), index && identifier(index)];
            Array.prototype.slice.call(array).forEach(function (value, position) {
                global[names[0]] = value;
                if (index)
                    global[names[1]] = position;
                body();
            });
        }
    };
    Object.keys(functions).forEach(function (name) { steward.offer(name, functions[name]); });

    /** The data of the next event of completion. @type {(data: any) => void} */
    steward.platform.result = function (data) { result = copy(data); };

    /** @type {(number: number, terms: InvokeTerms) => void} */
    steward.platform.invoke = function (number, terms) {
        var id = "id" in terms ? String(terms.id) : charter.invocations[number].state + "." + ++idCount;
        var source = "source" in terms ? String(terms.source) : undefined, data = copy(terms.data);
        if (terms.keep)
            terms.keep(id);
        if ("type" in terms && !CHART_TYPES.test(terms.type))
            throw new TypeError("services of the type '" + terms.type + "' cannot be invoked");
        if (!host.choose(number, source))
            throw new ReferenceError("no chart that this can invoke is known as '" + String(source).slice(0, 60) + "'");
        children[number] = exchange.newborn = { id: id, data: data, address: address, toParent: accept };
    };

    /** @type {(name: string, read: () => any) => void} */
    function defineSystemVariable(name, read) {
        Object.defineProperty(global, name, {
            get: read,
            set: function () { throw new TypeError("'" + name + "' can only be read"); }
        });
    }

    /** @type {Record<string, object>} */
    var processors = { scxml: Object.freeze({ location: address }) };
    processors[PROCESSOR] = processors.scxml;
    Object.freeze(processors);
    defineSystemVariable("_event", function () { return current && current.event; });
    defineSystemVariable("_sessionid", function () { return sessionId; });
    defineSystemVariable("_name", function () { return charter.name || undefined; });
    defineSystemVariable("_ioprocessors", function () { return processors; });

    // ---- What C calls ----

    /** @type {() => any} */
    function takeResult() {
        var data = result;
        result = undefined;
        return data;
    }

    function end() {
        hasEnded = true;
        cancelAll(delayed);
        delete exchange.sessions[address];
        if (parent)
            parent.toChild = undefined;
    }

    /** @type {Record<string, (...terms: any[]) => any>} */
    var methods = {
        end: end,
        openNext: function () { return open(internal.take()); },
        dispatchDelayed: function (number) { dispatchOrComplain(withdraw(number)); },
        postValue: function (name, value) { accept({ name: name, type: "external", data: value }); },

        blame: function (fault, error) {
            complain("error.execution", fault, error ? error.sendid : undefined);
        },

        raise: function (name) {
            var isCompletion = /^done\./.test(name);
            raise({ name: name, type: isCompletion ? "platform" : "internal", data: takeResult() });
        },

        postText: function (name, text) {
            var data;
            try {
                data = JSON.parse(text);
            } catch (error) {
                data = error instanceof SyntaxError && text ? text : undefined;
            }
            methods.postValue(name, data);
        },

        openExternal: function () {
            var letter = external.take();
            children.forEach(function (child, number) {
                if (letter && child && child.toChild && charter.invocations[number].forwards)
                    child.toChild(Object.create(letter));
            });
            return open(letter);
        },

        findSender: function () {
            return current && current.link ? children.indexOf(current.link) : -1;
        },

        ignore: function () {
            var fault = current && current.fault;
            if (!current || !fault || reported[fault.piece + ":" + fault.line])
                return;
            reported[fault.piece + ":" + fault.line] = true;
            host.report(fault.piece, fault.line,
                        "no transition takes " + current.name + " (" + fault.message + ")", false);
        },

        revoke: function (number) {
            /** @type {Link} */ (children[number]).isRevoked = true;
            children[number] = undefined;
        },

        close: function () {
            var data = takeResult();
            if (parent && !parent.isRevoked)
                parent.toParent({ name: "done.invoke." + parent.id, type: "external", link: parent, data: data });
            end();
        }
    };
    Object.keys(methods).forEach(function (name) { /** @type {any} */ (steward)[name] = methods[name]; });

    exchange.sessions[address] = accept;
    if (parent) {
        parent.toChild = accept;
        steward.given = copy(parent.data) || {};
    }
}
