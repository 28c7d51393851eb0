% Text. The class `string` passes its own calls of these on as characters.

grader_define('strlength', 'varargout = {cellfun(''numel'', merge(iscell(varargin{1}), varargin{1}, varargin(1)))}');
grader_define('replace', 'varargout = {strrep(varargin{:})}');
grader_define('strip', 'varargout = {strtrim(varargin{:})}');
grader_define('strings', 'varargout = {string(repmat({''''}, size(zeros(varargin{:}))))}');
grader_define('convertStringsToChars', 'varargout = varargin');
% Copies for Octave use the second name, since `string` may be a variable of the student's.
grader_define('convertCharsToStrings grader_string', 'varargout = {string(varargin{1})}');

function found = contains(text, patterns, varargin)
  options = grader_options('contains', varargin, 0, 'IgnoreCase', false);
  [text, patterns] = deal(cellstr(text), cellstr(patterns));
  if options.IgnoreCase
    [text, patterns] = deal(lower(text), lower(patterns));
  end
  found = false(size(text));
  for pattern = patterns(:)'
    found = found | ~cellfun('isempty', strfind(text, pattern{1})) | isempty(pattern{1});
  end
end

function texts = compose(template, values)
  if nargin ~= 2 || ~isnumeric(values) || sum(strrep(template, '%%', '') == '%') ~= 1
    grader_unsupported('This form of compose');
  end
  texts = string(arrayfun(@(value) sprintf(template, value), values, 'UniformOutput', false));
end

function text = append(varargin)
  is_plain = cellfun('ischar', varargin);
  varargin(is_plain) = num2cell(varargin(is_plain));
  text = strcat(varargin{:});
  if all(is_plain)
    text = text{1};
  end
end

function text = join(texts, delimiter = ' ')
  if ~isvector(texts)
    grader_unsupported('join of a matrix');
  end
  text = {strjoin(texts, delimiter)};
end
