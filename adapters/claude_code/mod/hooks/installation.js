// `pii install` writes its own copy of this file, which says how to reach and start the service.

export const INSTALLATION = null;
