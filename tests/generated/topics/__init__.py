"""Each topic is a function from a random stream to a question."""

from . import callbacks, errors, given_data, identity, returns, streams, surroundings

WEIGHTS = {
    given_data.result_from_given: 5,
    given_data.function_of_given: 3,
    given_data.leaves_it_alone: 3,
    given_data.changes_it: 3,
    streams.drawn_data: 2,
    streams.shared_stream: 2,
    identity.fresh_or_same: 3,
    identity.kept_by_an_object: 2,
    identity.view_or_copy: 1,
    surroundings.ambient_setting: 2,
    surroundings.helper_module: 2,
    callbacks.calls_back: 3,
    errors.raises_with_details: 2,
    returns.returned_value: 8,
}
