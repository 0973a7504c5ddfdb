/**
 * XML as a tree that can be read as a DOM is, and that nothing can change.
 * @param {Host} host
 * @param {string} text
 * @returns {XmlNode}
 */
function readDocument(host, text) {
    "use strict";

    var ELEMENT = 1, TEXT = 3, DOCUMENT = 9;

    /** @type {(node: XmlNode, wanted: (node: XmlNode) => boolean, found: XmlNode[]) => XmlNode[]} */
    function gather(node, wanted, found) {
        node.childNodes.forEach(function (child) {
            if (wanted(child))
                found.push(child);
            gather(child, wanted, found);
        });
        return found;
    }

    /** @type {(node: XmlNode, step: number) => XmlNode | null} */
    function sibling(node, step) {
        var all = node.parentNode ? node.parentNode.childNodes : [];
        return all[all.indexOf(node) + step] || null;
    }

    /** @type {ThisType<XmlNode> & Record<string, any>} */
    var behaviour = {
        get firstChild() { return this.childNodes[0] || null; },
        get lastChild() { return this.childNodes[this.childNodes.length - 1] || null; },
        get nextSibling() { return sibling(this, 1); },
        get previousSibling() { return sibling(this, -1); },
        get tagName() { return this.nodeName; },
        get localName() { return this.nodeName.replace(/^.*:/, ""); },
        get children() { return this.childNodes.filter(function (node) { return node.nodeType === ELEMENT; }); },
        get documentElement() { return this.childNodes[0]; },

        get textContent() {
            var texts = gather(this, function (node) { return node.nodeType === TEXT; }, [this]);
            return texts.map(function (node) { return node.nodeValue || ""; }).join("");
        },

        /** @param {string} name */
        getElementsByTagName: function (name) {
            return gather(this, function (node) {
                return node.nodeType === ELEMENT && (name === "*" || node.nodeName === name);
            }, []);
        },

        /** @param {string} name */
        getAttribute: function (name) {
            var found = this.attributes.filter(function (attribute) { return attribute.name === name; });
            return found.length ? found[0].value : null;
        },

        /** @param {string} name */
        hasAttribute: function (name) { return behaviour.getAttribute.call(this, name) !== null; },
        toString: function () { return this.nodeType === DOCUMENT ? text : this.nodeName; }
    };

    /** @type {(parent: XmlNode | null, type: number, name: string) => XmlNode} */
    function add(parent, type, name) {
        var node = Object.create(behaviour);
        node.nodeType = type;
        node.nodeName = name;
        node.nodeValue = null;
        node.parentNode = parent;
        node.childNodes = [];
        node.attributes = [];
        if (parent)
            parent.childNodes.push(node);
        return node;
    }

    var root = add(null, DOCUMENT, "#document"), open = root;
    host.parse(text).forEach(function (note) {
        var mark = note.charAt(0), rest = note.slice(1), last = open.childNodes[open.childNodes.length - 1];
        if (mark === "<")
            open = add(open, ELEMENT, rest);
        else if (mark === ">")
            open = open.parentNode || root;
        else if (mark === "@")
            open.attributes.push({ name: rest, value: "" });
        else if (mark === "=")
            open.attributes[open.attributes.length - 1].value = rest;
        else if (last && last.nodeType === TEXT)
            last.nodeValue += rest;
        else
            add(open, TEXT, "#text").nodeValue = rest;
    });
    gather(root, Boolean, [root]).forEach(function (node) {
        [node, node.childNodes, node.attributes].forEach(Object.freeze);
    });
    return root;
}
