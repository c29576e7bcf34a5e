// Things that have just happened, which the player should know. One notice a topic.

export class Notices {
  #byTopic = new Map();

  /**
   * `words` is a function, so that a notice follows a change of language. It gives "" once the
   * notice has stopped being true. `onGone` is called when the notice goes, unless it is replaced.
   */
  post(topic, tone, words, link = null, onGone = null) {
    this.#byTopic.delete(topic);
    this.#byTopic.set(topic, { topic, tone, words, link, onGone });
  }

  clear(...topics) {
    for (const topic of topics) {
      const notice = this.#byTopic.get(topic);
      this.#byTopic.delete(topic);
      notice?.onGone?.();
    }
  }

  /** The oldest first. */
  get all() {
    for (const { topic, words } of [...this.#byTopic.values()]) if (!words()) this.clear(topic);
    return [...this.#byTopic.values()];
  }
}
