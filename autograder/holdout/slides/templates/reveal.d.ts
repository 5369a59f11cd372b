/** What the slides use of reveal.js, which the page loads first. */
declare const Reveal: {
  initialize(options: object): Promise<void>;
  configure(options: object): void;
  getConfig(): { postMessageEvents: boolean };
  on(event: string, listener: () => void): void;
};
declare const RevealNotes: unknown;
