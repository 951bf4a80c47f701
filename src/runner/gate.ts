/** Lets work run side by side, or alone once all that came before has ended. First come, first served. */
export class Gate {
  private running = 0;
  private entered = 0;
  private exclusive = false;
  private readonly waiting: { alone: boolean; enter(): void }[] = [];

  /** Runs work in its turn. `overlapped` tells it whether any other work has overlapped it. */
  async turn<T>(alone: boolean, work: (overlapped: () => boolean) => Promise<T>): Promise<T> {
    await new Promise<void>((enter) => {
      this.waiting.push({ alone, enter });
      this.admit();
    });
    const [foundOthers, entered] = [this.running > 1, this.entered];
    try {
      return await work(() => foundOthers || this.entered > entered);
    } finally {
      this.running--;
      this.admit();
    }
  }

  private admit(): void {
    for (let next; (next = this.waiting[0]); this.waiting.shift()) {
      if (this.running > 0 && (next.alone || this.exclusive)) return;
      this.exclusive = next.alone;
      this.running++;
      this.entered++;
      next.enter();
    }
  }
}
