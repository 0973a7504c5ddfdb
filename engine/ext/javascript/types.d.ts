/* The objects that the scripts share with each other and with C. */

interface Host {
    print(text: string): void;
    load(piece: number): Function;
    report(piece: number, line: number, message: string, isFatal: boolean): void;
    checkLimits(): void;
    read(path: number, index: number): any;
    write(path: number, index: number, value: any): boolean;
    call(path: number, ...values: any[]): any;
    emit(port: string, value: any): boolean;

    /* Only in a session. */
    post(): void;
    wake(): void;
    schedule(delay: number, letter: number): number;
    unschedule(ticket: number): void;
    isActive(state: string): boolean;
    choose(invocation: number, source: string | undefined): boolean;
    parse(text: string): string[];
}

interface Fault {
    piece: number;
    line: number; /* 0 if it is not known */
    message: string;
}

interface Steward {
    platform: Record<string, any>; /* _x */
    given: Record<string, any>; /* values that take the place of the variables' first ones */
    piece: number; /* that ran last */
    offer(name: string, action: Function): void;
    show(value: any): string;
    blame(fault: Fault, error: any): void;
    run(piece: number): any;
    exposeValue(text: string, path: number, length: number): void;
    exposeFunction(text: string, path: number): void;
    exposeOutput(name: string): void;
    reserve(name: string): void;
}

/* An event on its way. */
interface Letter {
    name: string;
    type: string;
    sendid?: string;
    origin?: string;
    data?: any;
    link?: Link; /* over which it came from an invoked session */
    fault?: Fault; /* that it reports */
    event?: object; /* as _event shows it, once it is open */
}

interface Queue {
    add(letter: Letter): void;
    take(): Letter | undefined;
}

interface Delayed {
    letter: Letter;
    target: string;
    piece: number;
    ticket: number; /* of the kernel */
}

/* Between a session and one that it has invoked. */
interface Link {
    id: string;
    data: any;
    address: string; /* of the parent */
    toParent(letter: Letter): void;
    toChild?: (letter: Letter) => void;
    isRevoked?: boolean;
}

/* What the sessions of a run share. */
interface Exchange {
    sessions: Record<string, ((letter: Letter) => void) | undefined>; /* by address */
    count: number;
    newborn?: Link; /* for the session that starts next */
}

interface Charter {
    name: string;
    isInvoked: boolean;
    invocations: { state: string; forwards: boolean }[];
}

interface SendTerms {
    event?: any;
    target?: any;
    type?: any;
    id?: any;
    delay?: any;
    data?: any;
}

interface InvokeTerms {
    id?: any;
    keep?: (id: string) => void;
    type?: any;
    source?: any;
    data?: any;
}

interface XmlNode {
    nodeType: number;
    nodeName: string;
    nodeValue: string | null;
    parentNode: XmlNode | null;
    childNodes: XmlNode[];
    attributes: { name: string; value: string }[];
}
