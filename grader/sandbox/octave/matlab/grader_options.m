function [options, rest] = grader_options(caller, inputs, most, varargin)
  % Separates the name-value pairs that `varargin` gives defaults for from at most `most` other inputs.
  [inputs{:}] = grader_plain(inputs{:});
  names = varargin(1:2:end);
  options = cell2struct(varargin(2:2:end), names, 2);
  rest = {};
  at = 1;
  while at <= numel(inputs)
    known = strcmpi(inputs(at), names);
    if any(known) && at < numel(inputs)
      options.(names{known}) = inputs{at + 1};
      at = at + 1;
    else
      rest(end + 1) = inputs(at);
    end
    at = at + 1;
  end
  if numel(rest) > most
    grader_unsupported('%s with %s', caller, strjoin([rest(cellfun('ischar', rest)), {'these inputs'}](1)));
  end
end
