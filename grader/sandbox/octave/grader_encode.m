function json = grader_encode(value, kind)
  % A value in the JSON of the sandbox's codec. Several 'outputs' of one call are a tuple, and none is None.
  if nargin > 1 && numel(value) < 2
    json = 'null';
    if ~isempty(value)
      json = grader_encode(value{1});
    end
  elseif isa(value, 'table')
    json = grader_encode(table2array(value));
  elseif numel(value) > 200000
    json = '{"other": "value that is too large"}';
  elseif iscell(value)
    parts = cellfun(@grader_encode, value(:)', 'UniformOutput', false);
    json = sprintf('{"%s": [%s]}', merge(nargin > 1, 'tuple', 'list'), strjoin(parts, ', '));
  elseif (ischar(value) && rows(value) < 2) || (isa(value, 'string') && isscalar(value))
    json = jsonencode(__u8_validate__(char(value)));
  elseif isstruct(value) && isscalar(value)
    pair = @(name) sprintf('[%s, %s]', jsonencode(name), grader_encode(value.(name)));
    json = sprintf('{"dict": [%s]}', strjoin(cellfun(pair, fieldnames(value)', 'UniformOutput', false), ', '));
  elseif islogical(value) && isscalar(value)
    json = merge(value, 'true', 'false');
  elseif isscalar(value) && iscomplex(value)
    json = sprintf('{"complex": [%s, %s]}', grader_encode(real(value)), grader_encode(imag(value)));
  elseif ~(isnumeric(value) || islogical(value)) || iscomplex(value)
    json = sprintf('{"other": "%s"}', merge(iscomplex(value), 'array of complex numbers', class(value)));
  elseif isscalar(value) && isinteger(value)
    % A double would lose the last digits of a 64-bit one.
    json = strtrim(disp(value));
  elseif isscalar(value) && isnan(value)
    % Printed, Octave's NA would be no number.
    json = '{"float": "nan"}';
  elseif isscalar(value)
    json = sprintf(merge(isfinite(value), '%.17g', '{"float": "%g"}'), full(double(value)));
  else
    by_rows = permute(full(double(value)), ndims(value):-1:1);
    json = sprintf('{"array": ["<f8", %s, "%s"]}', jsonencode(size(value)), base64_encode(by_rows(:)));
  end
end
