// `pii install` writes its own copy of this file, which says how to reach and start the service.

/** @type {{ socket: string, start: string[], direct: boolean, gone: string } | null} */
export const INSTALLATION = null;
