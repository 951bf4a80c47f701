import { ERROR } from "./jsonrpc.ts";

/** What an era allows and demands. Code asks for the rule that it needs, not for the era's name. */
export interface EraRules {
  /** The opening request begins a session, which HTTP names in a header and ends with DELETE. */
  hasSessions: boolean;
  /** Every request carries the version and the client's capabilities in `_meta`. */
  needsMeta: boolean;
  /** The method, the name and chosen arguments are repeated in HTTP headers. */
  mirrorsHeaders: boolean;
  /** A result has a `resultType`, by which it may ask for input, and hints for caching. */
  typesResults: boolean;
  /** The server may send requests of its own. */
  serverMayAsk: boolean;
  /** An event stream outlives its connection: it can be resumed, and hanging up cancels nothing. */
  resumesStreams: boolean;
  /** Some servers mean "done" by an empty cursor. */
  emptyCursorMayEnd: boolean;
  /** A method that every server has, and that changes nothing. */
  idleMethod: string;
  /** The HTTP statuses of an unknown method, where the era names them. */
  unknownMethodStatuses?: number[];
  /** The error codes for a resource that does not exist, and whether they are a MUST. */
  unknownResource: { codes: number[]; required: boolean };
  forbidsErrorCode(code: number): boolean;
}

/** The rules of 2026-07-28. */
export const MODERN_RULES: EraRules = {
  hasSessions: false,
  needsMeta: true,
  mirrorsHeaders: true,
  typesResults: true,
  serverMayAsk: false,
  resumesStreams: false,
  emptyCursorMayEnd: false,
  idleMethod: "server/discover",
  unknownMethodStatuses: [404],
  unknownResource: { codes: [ERROR.invalidParams], required: true },
  forbidsErrorCode: (code) =>
    code === ERROR.legacyResourceNotFound || (code < ERROR.unsupportedVersion && code >= -32099),
};

/** The rules of 2024-11-05 to 2025-11-25. */
export const LEGACY_RULES: EraRules = {
  hasSessions: true,
  needsMeta: false,
  mirrorsHeaders: false,
  typesResults: false,
  serverMayAsk: true,
  resumesStreams: true,
  emptyCursorMayEnd: true,
  idleMethod: "ping",
  unknownResource: { codes: [ERROR.legacyResourceNotFound, ERROR.invalidParams], required: false },
  forbidsErrorCode: () => false,
};
