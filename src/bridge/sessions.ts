import type { Link } from "./link.ts";

/** How many legacy sessions there may be, and how long one may go unused. */
export interface SessionLimits {
  most: number;
  idleMs: number;
}

/** The legacy sessions of a bridge. Clients often leave theirs open, so they are bounded. */
export class Sessions {
  /** The one that was asked for least recently comes first. */
  private readonly links = new Map<string, Link>();
  private readonly closing = new Set<Promise<void>>();
  private readonly reaper: ReturnType<typeof setInterval>;

  constructor(private readonly limits: SessionLimits) {
    this.reaper = setInterval(() => this.reap(), limits.idleMs / 10);
  }

  /** The id of a new session, made at the cost of the least used. None when all are busy. */
  add(link: Link): string | undefined {
    if (this.links.size >= this.limits.most) {
      const idle = [...this.links].find(([, other]) => !other.busy);
      if (!idle) return undefined;
      this.end(idle[0]);
    }
    const id = crypto.randomUUID();
    this.links.set(id, link);
    return id;
  }

  /** The link of a session that is still open. */
  get(id: string): Link | undefined {
    const link = this.links.get(id);
    if (link && this.links.delete(id)) this.links.set(id, link);
    return link;
  }

  /** Ends a session. Its process is cleaned up in the background. */
  end(id: string): void {
    const closed = this.links.get(id)?.close();
    if (!closed) return;
    this.links.delete(id);
    this.closing.add(closed);
    closed.then(() => this.closing.delete(closed));
  }

  /** Ends all sessions, and waits for their processes. */
  async close(): Promise<void> {
    clearInterval(this.reaper);
    for (const id of this.links.keys()) this.end(id);
    await Promise.all(this.closing);
  }

  private reap(): void {
    for (const [id, link] of this.links) {
      if (!link.busy && Date.now() - link.lastUsed > this.limits.idleMs) this.end(id);
    }
  }
}
