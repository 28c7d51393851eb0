function varargout = grader_plain(varargin)
  % The same values, with each string as characters and each array of strings as a cell array.
  varargout = varargin;
  for k = find(cellfun('isclass', varargin, 'string'))
    varargout{k} = convertStringsToChars(varargin{k});
  end
end
