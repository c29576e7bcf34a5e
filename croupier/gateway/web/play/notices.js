// Things that have just happened, which the player should know. One notice a topic.

export class Notices {
  #byTopic = new Map();

  /** `words` is a function, so that a notice follows a change of language. */
  post(topic, tone, words, link = null) {
    this.#byTopic.delete(topic);
    this.#byTopic.set(topic, { topic, tone, words, link });
  }

  clear(...topics) {
    for (const topic of topics) this.#byTopic.delete(topic);
  }

  get all() {
    return [...this.#byTopic.values()];
  }
}
